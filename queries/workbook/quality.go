package workbook

import "fmt"

const qualitySheet = "Data quality"

// An account whose every file was rejected has no turn in scope, yet its loss counts.
const filesInScopeSQL = `
with offered as (
    from files
    where outcome <> 'skipped' and (records > 0 or outcome <> 'loaded')
        and (account in (select account from records_in_scope)
            or account not in (select account from records) and getvariable('account') is null and getvariable('cohort') is null)
)`

func (s *study) dataQuality() theme {
	t := theme{name: qualitySheet, question: "What do the captures hold, and what is missing?"}
	all := cut{everyEngine: true}
	engines, coverage := s.report("overview", all), s.report("coverage", all)
	t.show(engines.table("Turns by how they ended", []column{
		{"engine", "Engine"}, {"turns", "Turns"}, {"answers", "Complete"}, {"partial", "Cut or stopped"}, {"failed", "Refused or failed"},
		{"bare_searches", "Bare searches"},
	}), s.files().table("Files, whatever their dates", []column{
		{"account", "Account"}, {"loaded", "Loaded"}, {"partial", "Partly loaded"}, {"rejected", "Rejected"},
		{"losses", "With lost evidence"}, {"drifts", "With unknown shapes"},
	}), coverage.table("Turns that carry each field", []column{
		{"account", "Account"}, {"engine", "Engine"}, {"month", "Month"}, {"input", "Kind of capture"}, {"turns", "Turns"}, {"searched", "Searched"},
		{"with_commands", "Search texts"}, {"with_results", "Result list"}, {"with_citations", "Citations"},
		{"with_pipelines", "Pipeline"}, {"with_channels", "Channel"}, {"with_use_case", "Use case"}, {"with_model", "Model"},
	}))
	if s.options.WithNames { // messages can name accounts and files
		problems := s.list(filesInScopeSQL + `select path, kind, occurrences, message from problems join offered using (file_id) order by all`)
		t.show(problems.table("The loader's messages", []column{{"path", "File"}, {"kind", "Kind"}, {"occurrences", "Times"}, {"message", "Message"}}))
	}
	return t
}

// files counts the loader's receipts, which are about the captures and no measure of the assistant.
func (s *study) files() *result {
	return s.protected(s.list(filesInScopeSQL + `
		select account, count(*) filter (outcome = 'loaded') as loaded, count(*) filter (outcome = 'partial') as partial,
			count(*) filter (outcome = 'rejected') as rejected,
			count(*) filter (file_id in (select file_id from problems where kind = 'loss')) as losses,
			count(*) filter (file_id in (select file_id from problems where kind = 'drift')) as drifts
		from offered group by account`))
}

// fileCaveat tells of evidence that never reached the database, or is "".
func (s *study) fileCaveat() string {
	var damaged int64
	for _, account := range s.files().rows {
		damaged += account.count("partial") + account.count("rejected")
	}
	if damaged == 0 {
		return ""
	}
	return fmt.Sprintf("%s could be read only in part, or not at all.", counted(damaged, "capture file"))
}
