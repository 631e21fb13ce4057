-- title: Which languages come back for each search locale?
-- grain: one row per engine, locale and language
-- order: 300
-- engines: each
-- caveat: Counts the first 20 results of each first result page. In a chat, a page counts once per turn, under the
--   first search that listed it.
-- caveat: An empty locale means that the capture shows none, and an empty language that the text was too short or
--   unclear to tell. Those results stay in the total.
-- empty: No self-hosted search is in scope. Run `citetrace probe`, or load a HAR of SearXNG or Brave traffic.
-- note: select 'No search in scope shows its locale: that is in the request, so load a HAR or run `citetrace probe`.'
--   from result having count(locale) = 0
-- note: select 'Some locales rest on fewer than 10 phrases, too few to generalise from.' from result having min(prompts) < 10
with own_searches as materialized (
    select split, engine, cluster_id, record_id
    from records_in_scope
    -- Hosted engines have no language on any result.
    where setup is not null or record_id in (select record_id from sources where rank <= 20 and language is not null)
),

first_results as (
    select split, engine, locale, language, cluster_id, record_id
    from sources
    join own_searches using (record_id)
    where rank <= 20
),

by_prompt as (
    select split, engine, locale, cluster_id, list(language) as languages, count(*) as total
    from first_results
    group by all
),

-- A language that some locale asks for has a row under every locale, so that a zero shows.
asked_languages as (
    select distinct split, engine, regexp_extract(locale, '^([a-z]{2})(-|$)', 1) as language
    from by_prompt
    where regexp_matches(locale, '^[a-z]{2}(-|$)')
),

lines as (
    select split, engine, locale, language from first_results
    union
    select by_prompt.split, by_prompt.engine, locale, language
    from by_prompt
    join asked_languages on by_prompt.split is not distinct from asked_languages.split
        and by_prompt.engine = asked_languages.engine
),

cells as (
    select lines.*, total, len(list_filter(languages, lambda found: found is not distinct from lines.language)) as hits
    from lines
    join by_prompt on lines.split is not distinct from by_prompt.split
        and lines.engine = by_prompt.engine and lines.locale is not distinct from by_prompt.locale
)

select
    split, engine, locale, language,
    sum(hits) as results,
    sum(total) as all_results,
    rate(hits, total) as share,
    rate_low(hits, total) as low,
    rate_high(hits, total) as high,
    count(*) as prompts
from cells
group by split, engine, locale, language
order by split, engine, locale, language is null, results desc, language;
