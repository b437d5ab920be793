package fetch

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

const (
	// maxUnpacked is Helm's own limit.
	maxUnpacked = 100 << 20
	maxFiles    = 200_000

	errDamaged refusal = "the archive is damaged, or is no .tar.gz"
)

// unpack writes an archive's files into dir. If they are a chart in a folder, the chart's files come to the top.
func unpack(archive []byte, dir string, mustBeChart bool) error {
	if zipped, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive))); err == nil && !mustBeChart {
		return unzip(zipped, dir)
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return errDamaged
	}
	tops, chart := map[string]bool{}, ""
	err = eachFile(unzipped, maxUnpacked, func(name string, _ *tar.Header, _ io.Reader) error {
		top, rest, _ := strings.Cut(name, "/")
		tops[top] = true
		if rest == "Chart.yaml" {
			chart = top + "/"
		}
		return nil
	})
	switch {
	case err != nil:
		return err
	case mustBeChart && chart == "":
		return refusal("the archive holds no chart")
	case !mustBeChart && len(tops) > 1:
		chart = ""
	}
	return unpackBelow(archive, dir, chart)
}

// unzip can trust the sizes that an archive states, since its reader holds each file to them.
func unzip(archive *zip.Reader, dir string) error {
	left := uint64(maxUnpacked)
	for i, file := range archive.File {
		switch {
		case file.UncompressedSize64 > left || i >= maxFiles:
			return tooLarge("unpacked, it", maxUnpacked)
		case !filepath.IsLocal(file.Name):
			return outside(file.Name)
		}
		left -= file.UncompressedSize64
	}
	return os.CopyFS(dir, archive)
}

// unpackBelow writes the files whose names have a prefix, without it.
func unpackBelow(archive []byte, dir, prefix string) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return errDamaged
	}
	outward, err := untar(unzipped, dir, prefix, maxUnpacked)
	if err == nil && len(outward) > 0 {
		return outside(outward[0])
	}
	return err
}

func outside(name string) error {
	return refusal(fmt.Sprintf("the archive names a path outside itself: %q", name))
}

// eachFile visits the files and links of a tar stream, by their clean names.
func eachFile(stream io.Reader, limit int64, visit func(name string, header *tar.Header, body io.Reader) error) error {
	files, left := tar.NewReader(stream), limit
	for range maxFiles {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return errDamaged
		}
		name := path.Clean(strings.ReplaceAll(header.Name, `\`, "/")) // Helm on Windows wrote backslashes
		if header.Size > left {
			return tooLarge("unpacked, it", limit)
		}
		left -= max(header.Size, 0)
		switch {
		case header.Typeflag == tar.TypeXGlobalHeader, header.Typeflag == tar.TypeDir && name == "/":
		case !filepath.IsLocal(name):
			return outside(header.Name)
		case header.Typeflag == tar.TypeReg, header.Typeflag == tar.TypeSymlink, header.Typeflag == tar.TypeLink:
			if err := visit(name, header, files); err != nil {
				return err
			}
		}
	}
	return refusal(fmt.Sprintf("it has more than %d files", maxFiles))
}

// untar writes a tar stream into dir.
// It keeps only the links that lead to something inside, and returns those that lead out.
func untar(stream io.Reader, dir, prefix string, limit int64) (outward []string, err error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	var links []link
	err = eachFile(stream, limit, func(name string, header *tar.Header, body io.Reader) error {
		name, wanted := strings.CutPrefix(name, prefix)
		if !wanted {
			return nil
		}
		if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
			return err
		}
		switch header.Typeflag {
		case tar.TypeSymlink:
			links = append(links, link{name, header.Linkname})
			return nil
		case tar.TypeLink:
			if !filepath.IsLocal(header.Linkname) {
				return outside(header.Linkname)
			}
			return root.Link(strings.TrimPrefix(path.Clean(header.Linkname), prefix), name)
		}
		return writeFile(root, name, body)
	})
	if err != nil {
		return nil, err
	}
	return makeLinks(root, links)
}

func writeFile(root *os.Root, name string, body io.Reader) error {
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o644)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, body)
	if _, isDisk := errors.AsType[*fs.PathError](err); err != nil && !isDisk {
		err = errDamaged
	}
	return errors.Join(err, file.Close())
}

type link struct{ name, target string }

// makeLinks runs last, so that no file is written through a link, and tests them once all stand, since one may lead
// through another.
func makeLinks(root *os.Root, links []link) (outward []string, err error) {
	for _, each := range links {
		if err := root.Symlink(each.target, each.name); err != nil {
			return nil, err
		}
	}
	for _, each := range links {
		_, err := root.Stat(each.name)
		if err == nil {
			continue
		}
		if !errors.Is(err, fs.ErrNotExist) {
			outward = append(outward, each.name)
		}
		if err := root.Remove(each.name); err != nil {
			return nil, err
		}
	}
	return outward, nil
}
