-- title: How do the engines differ on the prompts that they share?
-- grain: one row per engine and the engine that it is compared with
-- order: 350
-- engines: each
-- caveat: The two rows of a pair count complete answers to the same prompts. Each engine is paired with ChatGPT, or
--   with every other engine if ChatGPT shares no prompt. A split applies to the row's own engine.
-- caveat: Each mean is over the answers that show it. An engine that hides its results has no citation rate, and
--   engines differ in how many results they show.
-- caveat: An overlap is what both engines cited for a prompt, out of what either did, over all their answers to it.
--   Pages behind a redirect, as Gemini's are, give only a domain overlap.
-- empty: No prompt has complete answers from two engines in scope. API responses hold a prompt only with their request.
-- note: select 'Some pairs share fewer than 10 prompts, too few to generalise from.' from result having min(prompts) < 10
with prompted as (
    select split, engine, prompt_key, record_id, searched, has_result_list
    from records_in_scope
    where status = 'complete' and not is_bare_search and prompt_key is not null
    qualify min(engine) over (partition by prompt_key) <> max(engine) over (partition by prompt_key)
),

pages as (
    select record_id, count_if(is_fetched) as fetched,
        if(count(is_cited) > 0, count(*) filter (is_cited), null) as cited,
        list(page) filter (is_cited) as cited_pages, list(domain) filter (is_cited) as cited_domains,
        count(*) filter (is_cited and is_redirect(page, host)) as redirects, count(*) filter (is_cited and domain is null) as hidden
    from sources semi join prompted using (record_id)
    group by record_id
),

searches as (
    select record_id, count(*) as searches
    from queries semi join prompted using (record_id)
    where kind = 'search'
    group by record_id
),

per_answer as (
    select * exclude (cited),
        if(pages.record_id is null and searched is not null, 0, pages.cited) as known_cited,
        has_result_list and known_cited is not null as is_rated
    from prompted
    left join pages using (record_id)
    left join searches using (record_id)
),

own as (
    select split, engine, prompt_key, count(*) as answers,
        count(searched) as known, count(*) filter (searched) as searching,
        sum(searches) as searches, count(searches) as with_searches,
        sum(known_cited) as all_cited, count(known_cited) as with_citations,
        sum(if(is_rated, fetched, 0)) as fetched, sum(if(is_rated, known_cited, 0)) as cited, count_if(is_rated) as rated,
        coalesce(sum(redirects), 0) as redirects, coalesce(sum(hidden), 0) as hidden,
        list_distinct(flatten(list(cited_pages))) as pages, list_distinct(flatten(list(cited_domains))) as domains
    from per_answer
    group by all
),

other as (
    select engine as compared_with, prompt_key, sum(with_citations) > 0 and sum(hidden) = 0 as shows_citations, sum(redirects) as other_redirects,
        list_distinct(flatten(list(pages))) as other_pages, list_distinct(flatten(list(domains))) as other_domains
    from own
    group by all
),

pairs as (
    select *, with_citations > 0 and hidden = 0 and shows_citations as is_comparable,
        -- One redirect rules out the pair: it would be left with only the prompts for which that engine cites nothing.
        is_comparable and sum(redirects + other_redirects) over (partition by engine, compared_with) = 0 as shows_pages,
        if(shows_pages, len(list_intersect(pages, other_pages)), null) as shared_pages,
        if(shows_pages, len(list_distinct(pages || other_pages)), null) as all_pages,
        if(is_comparable, len(list_intersect(domains, other_domains)), null) as shared_domains,
        if(is_comparable, len(list_distinct(domains || other_domains)), null) as all_domains
    from own
    join other using (prompt_key)
    where engine <> compared_with
        and ('chatgpt' in (engine, compared_with) or 'chatgpt' not in (select engine from own))
)

select
    split, engine, compared_with,
    count(*) as prompts,
    sum(answers) as answers,
    sum(searching) as searched,
    sum(known) as search_known,
    rate(searching, known) as search_rate,
    rate_low(searching, known) as search_low,
    rate_high(searching, known) as search_high,
    round(rate(searches, with_searches), 2) as mean_searches,
    round(rate(fetched, rated), 2) as mean_fetched,
    round(rate(all_cited, with_citations), 2) as mean_cited,
    nullif(sum(fetched), 0) as fetched,
    sum(cited) filter (rated > 0) as cited,
    rate(cited, fetched) as citation_rate,
    rate_low(cited, fetched) as low,
    rate_high(cited, fetched) as high,
    sum(shared_domains) as shared_domains,
    sum(all_domains) as all_domains,
    rate(shared_domains, all_domains) as domain_overlap,
    rate_low(shared_domains, all_domains) as domain_low,
    rate_high(shared_domains, all_domains) as domain_high,
    sum(shared_pages) as shared_pages,
    sum(all_pages) as all_pages,
    rate(shared_pages, all_pages) as page_overlap,
    rate_low(shared_pages, all_pages) as page_low,
    rate_high(shared_pages, all_pages) as page_high
from pairs
group by split, engine, compared_with
order by list_sort([engine, compared_with]), engine <> 'chatgpt', engine, split;
