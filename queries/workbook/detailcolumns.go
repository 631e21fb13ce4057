package workbook

import "slices"

// details lists the detail sheets, the turns first.
func details() []detail {
	return []detail{turnDetail(), sourceDetail(), searchDetail(), citationDetail(), mentionDetail()}
}

// stored is a column as the database has it, described by its comment.
func stored(header, column string) detailColumn {
	return detailColumn{header: header, sql: column, meaning: column}
}

func derived(header, sql, meaning string) detailColumn {
	return detailColumn{header: header, sql: sql, meaning: meaning}
}

// asFlag makes a condition 1 or 0, which a pivot table can add up and average.
func (c detailColumn) asFlag() detailColumn {
	c.sql = "(" + c.sql + ")::integer"
	return c
}

// private shows the column only for turns whose trace the reader may see.
func (c detailColumn) private() detailColumn { return c.shownIf("turn.shows_trace") }

func (c detailColumn) shownIf(condition string) detailColumn {
	c.sql = "case when " + condition + " or " + c.sql + " is null then " + c.sql + " else '" + withheld + "' end"
	return c
}

func (c detailColumn) only(needs lift) detailColumn {
	c.needs = needs
	return c
}

// turnColumns stand in every detail, so that each can be pivoted by itself.
func turnColumns(own ...detailColumn) []detailColumn {
	return slices.Concat(
		[]detailColumn{
			derived("Turn", "turn.number", "The turn's number in this workbook, the same on every detail sheet."),
			derived("Engine", "turn.engine", "The assistant or search engine. Filter on it before pivoting: engines show different things."),
			derived("Account", "turn.account", "Whose capture this is."),
		},
		own,
		[]detailColumn{
			derived("Topic", "turn.topic", "prompts.topic"),
			derived("Cohort", "turn.cohort", "accounts.cohort"),
			derived("Model", "turn.model", "records.model"),
			derived("Use case", "turn.turn_use_case", "records.turn_use_case"),
			derived("Month", "date_trunc('month', turn.asked_at)::date", "The month in which the prompt was sent, in UTC."),
		})
}

// childColumns are those of a detail that has several rows for a turn.
func childColumns(own ...detailColumn) []detailColumn {
	return turnColumns(append([]detailColumn{{header: "Prompt", sql: "turn.prompt_start"}}, own...)...)
}

func turnDetail() detail {
	return detail{
		name: "Turns", table: "records", grain: "a prompt and one answer to it",
		joins: `left join (
			select record_id, string_agg(kind, ', ' order by kind) as kinds from personal_sources group by record_id
		) as personal using (record_id)`,
		columns: append(turnColumns(
			derived("Prompt", "turn.full_prompt", "What the user asked. The other detail sheets repeat only its first 200 characters. Blank when it was not captured."),
			stored("Asked at (UTC)", "records.asked_at"),
			stored("Status", "records.status"),
			stored("Searched", "records.searched").asFlag(),
			stored("Has result list", "records.has_result_list").asFlag(),
			derived("Personal sources", "personal.kinds", "The kinds of personal context that the turn used, never their content."),
		),
			derived("Record id", "record_id", "The turn's id in the researcher's database, for tracing a figure to its capture."),
			stored("Conversation id", "records.conversation_id").only(withNames),
			stored("Answer", "records.answer").only(withText),
			stored("Reasoning", "records.reasoning").only(withText),
		),
	}
}

func domainColumn() detailColumn {
	return stored("Domain", "sources.domain").shownIf("turn.shows_trace or domain in (from shown_domains)")
}

func sourceDetail() detail {
	return detail{
		name: "Sources", table: "sources", grain: "a turn and a page that it fetched, cited or linked", order: ", rank, page",
		columns: childColumns(
			domainColumn(),
			derived("Page", "sources.page", "The address without its scheme, www. and tracking keys. It is text here: Excel allows too few links on a sheet.").private(),
			stored("Title", "sources.title").private(),
			stored("Platform", "sources.platform"),
			stored("Pipeline", "sources.result_source"),
			stored("Channel", "sources.ref_type"),
			stored("Rank", "sources.rank"),
			stored("Fetched", "sources.is_fetched").asFlag(),
			stored("Opened", "sources.is_opened").asFlag(),
			stored("Cited", "sources.is_cited").asFlag(),
			stored("Linked", "sources.is_linked").asFlag(),
			derived("In citation rate", "is_fetched and status = 'complete' and has_result_list and is_cited is not null",
				"1 for the pages that citation rates count. The average of Cited over these is the citation rate.").asFlag(),
			derived("Published", "if(turn.shows_trace, published_at::date, null)",
				"The publication date that the engine gave. Blank when it gave none, or the page is withheld."),
		),
	}
}

func searchDetail() detail {
	return detail{
		name: "Searches", table: "queries", grain: "a command that the assistant gave its web tool", order: ", position",
		columns: childColumns(
			stored("Command", "queries.kind"),
			stored("Text", "queries.text").private(),
			stored("Site", "queries.site").private(),
			stored("Round", "queries.round"),
			stored("Price check", "queries.is_price_probe").asFlag(),
			stored("Age limit in days", "queries.recency_days"),
			stored("Locale", "queries.locale"),
		),
	}
}

func citationDetail() detail {
	return detail{
		name: "Citations", table: "citations", grain: "a page in a citation marker", order: ", position",
		joins: "left join (from sources where is_cited) as sources using (record_id, page)",
		columns: childColumns(
			domainColumn(),
			stored("Page", "citations.page").private(),
			stored("Role", "citations.role"),
			stored("Claim", "citations.claim").private(),
			stored("Pipeline", "sources.result_source"),
		),
	}
}

func mentionDetail() detail {
	return detail{
		name: "Mentions", table: "mentions", grain: "an entity, product, place or ad that a turn showed", order: ", kind, name",
		columns: childColumns(
			stored("Kind", "mentions.kind"),
			stored("Name", "mentions.name").private(),
			stored("Category", "mentions.category").private(),
			stored("Merchant", "mentions.merchant").private(),
			stored("Price", "mentions.price").private(),
			stored("Rating", "mentions.rating"),
		),
	}
}
