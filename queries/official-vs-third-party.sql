-- title: When the model goes to a site and then cites others, whom does it cite, and why?
-- grain: one row per domain that was probed or opened
-- order: 150
-- private: reasoning reasoning
-- caveat: A site is passed over when an answer probed or opened it, cited none of its pages, and cited another domain.
--   Whether it is the official one is for the reader to judge.
-- caveat: The reasoning is one sentence that names the site, from such an answer; `citetrace show` prints its whole record.
--   An empty one does not mean that the model gave no reason: scrubbed captures and many exports hold no reasoning.
-- empty: No answer with citations probed or opened a site. Fast models rarely do, and exports often hold no commands.
with visits as materialized (
    select record_id, unnest(domains) as domain from queries where kind in ('search', 'open', 'find') and site is not null
    union
    select record_id, domain from sources where is_opened and domain is not null
),

cited as materialized (
    select distinct record_id, domain from sources semi join visits using (record_id) where is_cited and domain is not null
),

outcomes as materialized (
    select split, cluster_id, record_id, domain, cited.domain is null as is_passed_over
    from visits
    join answers using (record_id)
    left join cited using (record_id, domain)
    where record_id in (select record_id from cited)
),

ranking as materialized (
    select split, domain, sum(visited) as answers, sum(visited - passed) as cited, sum(passed) as passed_over,
        rate(passed, visited) as passed_over_rate, rate_low(passed, visited) as low, rate_high(passed, visited) as high
    from (select split, domain, cluster_id, count(*) as visited, count_if(is_passed_over) as passed from outcomes group by all)
    group by split, domain
    qualify is_leading(row_number() over (partition by split order by passed_over desc, answers desc, domain))
),

passed as materialized (
    select split, domain, record_id from outcomes where is_passed_over and domain in (select domain from ranking)
),

third_parties as (
    select split, domain, string_agg(format('{} ({})', other, answers), ', ' order by answers desc, other) as cited_instead
    from (
        select split, passed.domain, cited.domain as other, count(*) as answers
        from passed
        join cited using (record_id)
        group by split, passed.domain, other
        qualify row_number() over (partition by split, passed.domain order by answers desc, other) <= 5)
    group by split, domain
),

-- Models write a site as its domain or as its name. Splitting is slow, so a few traces a site are read.
traces as (
    select split, domain, record_id, reasoning, split_part(domain, '.', 1) as name
    from passed
    join records using (record_id)
    where contains(lower(reasoning), name)
    qualify row_number() over (partition by split, domain order by record_id) <= 20
),

remarks as (
    select split, domain, record_id, left(trim(sentence), 400) as sentence
    from (
        select split, domain, record_id, name,
            unnest(string_split(regexp_replace(reasoning, '([.!?])\s+', '\1' || chr(10), 'g'), chr(10))) as sentence
        from traces)
    where contains(lower(sentence), domain) or name_position(lower(sentence), name) is not null
    qualify 1 = row_number() over (partition by split, domain order by
        regexp_matches(lower(sentence), 'n.t |\b(not|no|cannot|unable|fail\w*|block\w*|javascript|instead|third.party)\b') desc,
        record_id, length(sentence) desc, sentence)
),

examples as (
    select split, domain, min(record_id) as record_id from passed group by all
)

select
    ranking.split, ranking.domain, answers, cited, passed_over, passed_over_rate, low, high, cited_instead,
    remarks.sentence as reasoning, coalesce(remarks.record_id, examples.record_id) as example_record
from ranking
left join third_parties on ranking.split is not distinct from third_parties.split and ranking.domain = third_parties.domain
left join remarks on ranking.split is not distinct from remarks.split and ranking.domain = remarks.domain
left join examples on ranking.split is not distinct from examples.split and ranking.domain = examples.domain
order by ranking.split, passed_over desc, answers desc, ranking.domain;
