package messages

import (
	"slices"
	"strings"
)

// Pair returns the result block of each call that has one, by their indexes in
// blocks. A result belongs to the call with its id. Old claude.ai blocks have no
// ids and redacted ones do not match, so otherwise it belongs to the earliest
// call of its tool that is still waiting.
func Pair(blocks []Block) (resultOf map[int]int) {
	resultOf = map[int]int{}
	byID, waiting := map[string]int{}, map[string][]int{}
	for i := range blocks {
		b := &blocks[i]
		if strings.HasSuffix(b.Type, "tool_use") {
			byID[b.ID], waiting[b.Name] = i, append(waiting[b.Name], i)
			continue
		}
		tool, isResult := strings.CutSuffix(b.Type, "tool_result")
		if !isResult {
			continue
		}
		if tool = strings.TrimSuffix(tool, "_"); tool == "" {
			tool = b.Name
		}
		isWaiting := func(call int) bool { _, answered := resultOf[call]; return !answered }
		if call, known := byID[b.ToolUseID]; known && b.ToolUseID != "" && isWaiting(call) {
			resultOf[call] = i
		} else if next := slices.IndexFunc(waiting[tool], isWaiting); next >= 0 {
			resultOf[waiting[tool][next]], waiting[tool] = i, waiting[tool][next+1:]
		} else {
			waiting[tool] = nil
		}
	}
	return resultOf
}
