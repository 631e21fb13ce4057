package prose

import "strings"

// A Link is a Markdown link to a web page.
type Link struct {
	Start, End int // bytes, from the opening bracket to past the closing parenthesis
	Label, URL string
}

// Links finds the inline links of text, leaving out images and code blocks.
func Links(text string) []Link {
	if !strings.Contains(text, "](http") {
		return nil
	}
	var links []Link
	offset, inCode := 0, false
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimLeft(line, " "), codeFence) {
			inCode = !inCode
		} else if !inCode {
			links = appendLinks(links, line, offset)
		}
		offset += len(line)
	}
	return links
}

func appendLinks(links []Link, line string, offset int) []Link {
	for {
		middle := strings.Index(line, "](http")
		if middle < 0 {
			return links
		}
		open := openingBracket(line[:middle])
		target := line[middle+len("]("):]
		length := closingParenthesis(target)
		if length < 0 {
			return links
		}
		end := middle + len("](") + length + len(")")
		if open >= 0 && !strings.HasSuffix(line[:open], "!") {
			address, _, _ := strings.Cut(target[:length], " ") // a title may follow
			links = append(links, Link{offset + open, offset + end, line[open+1 : middle], address})
		}
		line, offset = line[end:], offset+end
	}
}

// openingBracket allows for labels such as [[1]].
func openingBracket(before string) int {
	depth := 0
	for i := len(before) - 1; i >= 0; i-- {
		switch {
		case before[i] == ']':
			depth++
		case before[i] == '[' && depth == 0:
			return i
		case before[i] == '[':
			depth--
		}
	}
	return -1
}

// closingParenthesis allows for addresses such as /wiki/Go_(game).
func closingParenthesis(target string) int {
	depth := 0
	for i := range len(target) {
		switch {
		case target[i] == '(':
			depth++
		case target[i] == ')' && depth == 0:
			return i
		case target[i] == ')':
			depth--
		}
	}
	return -1
}
