// Package gotmpl runs helmfile's templates in a worker, and tells where each piece of their output was written.
package gotmpl

import (
	"encoding/gob"
	"encoding/json"
	"errors"
	"path"
	"strings"
	"text/template"
	"text/template/parse"

	"github.com/taintlint/taintlint/lint/internal/worker"
)

// Hole starts the text of a value that the files do not tell.
const Hole = "$unknown_"

const (
	maxOutput  = 8 << 20
	maxNesting = 100
)

// Task is a template for a worker to run. The worker's question about a folder is answered with its names, one a line.
// It asks for values too (see Asked).
type Task struct {
	Name, Text string
	// Dir is where the template's paths start.
	Dir string

	Environment, KubeContext, Namespace string
	// Labels are those of the release, in JSON.
	Labels []byte
	// Release holds a release's fields, but for its labels. It is nil outside a release.
	Release map[string]string
}

func init() { gob.Register(Task{}) }

// Output is what a template gives.
type Output struct {
	Text   string
	Pieces []Piece
	// Guesses are the blocks whose condition is a hole.
	Guesses []Block
}

// Piece is a run of output, by its offsets there and in the template. It reaches to the next piece.
type Piece struct {
	Offset, Source int
	Verbatim       bool
}

// Block is an if, a with or a range, by its offsets in the template.
type Block struct {
	Start, End int
	// Omits is set when the output lacks something that the block may print.
	Omits bool
}

// run is one task being done.
type run struct {
	Task
	read    func(string) worker.Entry
	marks   map[*byte]Piece
	blocks  []Block
	guesses []Block
	nesting int
	// andSawHole is set between an operand of "and" that is a hole, and the result.
	andSawHole bool
}

// Do gives one file, with an Output as JSON.
func (t Task) Do(read func(string) worker.Entry) worker.Result {
	r := &run{Task: t, read: read, marks: map[*byte]Piece{}}
	printed, err := r.execute(t.Text, r.data)
	if err != nil {
		return worker.Result{Failure: err.Error()}
	}
	// Plain data always has an encoding.
	encoded, _ := json.Marshal(Output{printed.text.String(), printed.pieces, r.guesses})
	return worker.Result{Files: []worker.File{{Data: encoded}}}
}

func (r *run) execute(text string, dataFor func(*parse.Tree) (any, error)) (*printer, error) {
	root := template.New(r.Name).Option("missingkey=error")
	root.Funcs(r.functions(root))
	for _, name := range r.names(".") {
		if strings.HasPrefix(name, "_") && path.Ext(name) == ".tpl" {
			if _, err := root.New(name).Parse(string(r.entry(name).Data)); err != nil {
				return nil, err
			}
		}
	}
	if _, err := root.Parse(text); err != nil {
		return nil, err
	}
	data, err := dataFor(root.Tree)
	if err != nil {
		return nil, err
	}
	for _, each := range root.Templates() {
		isOwn := r.nesting == 0 && each.ParseName == r.Name
		instrumenter{run: r, isOwn: isOwn, isTop: isOwn && each.Name() == r.Name}.list(each.Root)
	}
	return r.print(root, r.Name, data)
}

func (r *run) print(root *template.Template, name string, data any) (*printer, error) {
	if r.nesting >= maxNesting {
		return nil, errors.New("templates are nested too deeply")
	}
	r.nesting++
	defer func() { r.nesting-- }()
	out := &printer{marks: r.marks}
	return out, root.ExecuteTemplate(out, name, data)
}

// printer knows a template's own text by its address, since text/template writes that without copying it.
type printer struct {
	marks  map[*byte]Piece
	text   strings.Builder
	pieces []Piece
}

func (p *printer) Write(data []byte) (int, error) {
	if len(data) == 0 {
		return 0, nil
	}
	if p.text.Len()+len(data)+len(p.pieces) > maxOutput {
		return 0, errors.New("it prints more than 8 MiB")
	}
	piece, marked := p.marks[&data[0]]
	if marked {
		piece.Offset = p.text.Len()
		p.pieces = append(p.pieces, piece)
	}
	if marked && !piece.Verbatim {
		return len(data), nil
	}
	return p.text.Write(data)
}
