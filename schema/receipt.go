package schema

import "time"

// An Outcome is what became of a file.
type Outcome string

// The outcomes, in the order that a receipt lists them. Unchanged is never stored.
const (
	Loaded       Outcome = "loaded"
	Unchanged    Outcome = "unchanged"
	PartlyLoaded Outcome = "partial"
	Rejected     Outcome = "rejected"
	Skipped      Outcome = "skipped"
)

// A File is a row of files, with its problems.
type File struct {
	ID, Path, Account string
	Outcome           Outcome
	ContentHash       string
	Bytes             Optional[int64]
	Records           int32
	ParserVersion     Ordinal
	LoadedAt          time.Time
	Problems          []Problem
}

// Fields implements Row.
func (f *File) Fields(dst []any) []any {
	return append(dst, &f.ID, &f.Path, &f.Account, (*string)(&f.Outcome), &f.ContentHash, &f.Bytes,
		&f.Records, &f.ParserVersion, &f.LoadedAt)
}

// A Problem is a row of problems, file_id aside.
type Problem struct {
	Entry                 Ordinal
	Kind, Message, Remedy string
	Occurrences           int32
}

// Fields implements Row.
func (p *Problem) Fields(dst []any) []any {
	return append(dst, &p.Entry, &p.Kind, &p.Message, &p.Remedy, &p.Occurrences)
}

// A Copy is a turn as one file gave it: a row of record_files.
type Copy struct {
	Turn   *Turn
	FileID string
	Entry  Ordinal
	Shape  string
}
