// Package capture is the vocabulary between containers and assistants: the
// Documents that files are split into, the Formats that read them, and the
// Findings that come out.
package capture

// A Format turns one assistant's documents into turns. Its functions run on
// many goroutines at once.
type Format struct {
	Name string

	// Serves picks this format's entries out of a HAR before their bodies are
	// decoded. Read must still check the shape, since sibling routes return
	// stubs. Nil means that the format has no HAR form.
	Serves func(Endpoint) bool

	// Match recognises one JSON value outside a HAR: a whole file, an array
	// element, a line, or one event of a stream. It only looks at keys.
	Match func(*Document) Match

	// Read extracts what one document holds. The document's bytes are reused
	// once it returns.
	Read func(*Document, *Findings)

	// Join reads together what Read set aside with Findings.Defer, in the order
	// of the input, since one turn can span several documents. It gets the parts
	// of one file, or of one account and folder if JoinsFiles is set.
	Join       func([]Part, *Findings)
	JoinsFiles bool
}

// A Match says what a JSON value is to a format.
type Match int

const (
	// NotMine leaves the value to the next format.
	NotMine Match = iota
	// Whole is a value that Read takes by itself, as Document.Body.
	Whole
	// Event is one event of a stream. Read gets all of the file's events at
	// once, as Document.Events.
	Event
)

// A Part is something that Read could not finish alone.
type Part struct {
	At    Position
	Value any
}

// A Position is the place of a document in the input.
type Position struct {
	File  int // the loader's number for the file
	Entry int // HAR entry, array element or line, from 1; 0 for a whole file
}
