-- title: How alike are the citations when one prompt is asked again?
-- grain: one row per kind of comparison
-- order: 200
-- caveat: Overlap is the Jaccard index of two answers' cited pages or domains, averaged within a prompt and then over prompts.
--   Pairs in which neither answer cites are left out, and pages behind an engine's redirects compare by domain only.
-- caveat: Repeats share an account and a week. Read the other rows against that one: it is the noise.
-- empty: No prompt in scope has two complete answers of which one cites a page. Ask each prompt at least twice.
-- note: select 'Prompts with very many answers are measured on a fixed sample of their pairs.' from result having bool_or(is_sampled)
with repeated as materialized (
    select record_id, split, engine, prompt_key, account, date_trunc('week', asked_at) as week
    from answers
    where prompt_key is not null and searched is not null
    qualify count(*) over (partition by split, engine, prompt_key) > 1
),

cited_sets as materialized (
    select repeated.*, row_number() over (order by record_id) as id,
        if(has_redirects, null, coalesce(pages, [])) as pages, coalesce(domains, []) as domains
    from repeated
    left join (
        select record_id, bool_or(is_cited is null or domain is null) as is_unknown, bool_or(is_redirect(page, host)) as has_redirects,
            list(hash(page)) as pages, list_distinct(list(hash(domain))) as domains
        from sources
        semi join repeated using (record_id)
        where is_cited is not false
        group by record_id
    ) using (record_id)
    where is_unknown is not true
),

comparisons (place, comparison, same_account, same_week) as (
    values (1, 'repeats', true, true), (2, 'accounts', false, true), (3, 'weeks', true, false), (4, 'accounts and weeks', false, false)
),

-- All pairs would be quadratic, so answers pair up within blocks. record_id is a hash, which makes
-- a block a random draw; the fewer answers there are, the larger it is.
blocks as materialized (
    select id, hash(account) as account, week, place, same_account, same_week,
        hash(split, engine, prompt_key, place, if(same_account, cited_sets.account, null), if(same_week, week, null)) as pool,
        (row_number() over (partition by pool order by id) - 1) // (select greatest(2, 400000 // count(*)) from cited_sets) as block
    from cited_sets, comparisons
),

pairs as (
    select a.place, a.id as a_id, b.id as b_id
    from blocks as a
    join blocks as b on a.pool = b.pool and a.block = b.block and a.id < b.id
    where (a.same_account or a.account <> b.account) and (a.same_week or a.week <> b.week)
),

by_prompt as (
    select a.split, place, a.prompt_key, count(*) as pairs, avg(count(*)) over (partition by a.split, place) as weight,
        avg(overlap(a.pages, b.pages)) as pages, avg(overlap(a.domains, b.domains)) as domains,
        bool_or(a.pages is not null and b.pages is not null)::integer as has_pages
    from pairs
    join cited_sets as a on a_id = a.id
    join cited_sets as b on b_id = b.id
    where len(a.domains) + len(b.domains) > 0
    group by a.split, place, a.prompt_key
)

select
    split, comparison,
    count(*) as prompts,
    sum(pairs) as pairs,
    rate(pages * weight, has_pages * weight) as page_overlap,
    rate_low(pages * weight, has_pages * weight) as low,
    rate_high(pages * weight, has_pages * weight) as high,
    rate(domains * weight, weight) as domain_overlap,
    rate_low(domains * weight, weight) as domain_low,
    rate_high(domains * weight, weight) as domain_high,
    place in (select place from blocks where block > 0) as is_sampled
from by_prompt
join comparisons using (place)
group by split, place, comparison
order by split, place;
