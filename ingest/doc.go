// Package ingest reads captures into turns.
//
// Containers and assistants are separate axes, so a conversation parses the
// same from a HAR, a zip or a bare dump:
//
//  1. Package input finds the files and undoes archives and compression.
//  2. Package split cuts each text into batches of values without decoding
//     them, on the goroutine that reads the file.
//  3. Workers, one for each core, make each value a capture.Document (through
//     package har for a HAR entry) and pass it to the first Format that knows it.
//  4. A Format checks and decodes the fields it needs, and fills a
//     schema.Builder. What spans several documents is joined when the file ends.
//  5. The worker validates the turns and writes them to the Sink.
//
// Only a few blocks of each file are in memory at once. Problems are values
// that end up in the file's receipt; only the Sink's errors end a load.
package ingest
