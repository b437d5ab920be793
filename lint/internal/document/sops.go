package document

import (
	"bytes"
	"regexp"
	"strings"
)

const ciphertextStart = "ENC[AES256_GCM,"

// Encrypted is the text of the hole that a value encrypted by SOPS becomes, so that no message quotes ciphertext.
const Encrypted = "${encrypted}"

var (
	// Ciphertext matches a value that SOPS has encrypted.
	Ciphertext = regexp.MustCompile(`ENC\[AES256_GCM,[^\]\s]*\]`)
	// sealedFile is what SOPS makes of a file whose format it does not know, such as tfvars.
	sealedFile    = regexp.MustCompile(`\A\s*\{\s*"data":\s*"ENC\[AES256_GCM,[^"]*",\s*"sops":`)
	encryptedKind = regexp.MustCompile(`(?m)(?:^|")kind"?:\s*["']?ENC\[`)
	podHolder     = regexp.MustCompile(`\b(?:spec|containers)"?:`)
)

// IsCiphertext reports whether a whole value is encrypted.
func IsCiphertext(text string) bool {
	return strings.HasPrefix(text, ciphertextStart) && Ciphertext.FindString(text) == strings.TrimSpace(text)
}

// HasCiphertext reports whether SOPS has encrypted any of the text.
func (c Chunk) HasCiphertext() bool { return c.Mentions(ciphertextStart) }

var gitCryptMark = []byte("\x00GITCRYPT\x00")

// IsSealed reports whether SOPS has encrypted the text as one value, or git-crypt has encrypted the file.
func (c Chunk) IsSealed() bool {
	return bytes.HasPrefix(c.Text, gitCryptMark) || sealedFile.Match(c.Text)
}

// MayHidePods reports whether the text is encrypted so that nothing tells whether it makes pods. SOPS leaves keys
// readable.
func (c Chunk) MayHidePods() bool {
	if !c.HasCiphertext() {
		return false
	}
	if c.IsSealed() {
		return true
	}
	return c.OnlyKind() == "" && encryptedKind.Match(c.Text) && podHolder.Match(c.Text)
}
