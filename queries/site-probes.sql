-- title: Which sites does the model probe, and does it look for prices there?
-- grain: one row per domain that a command aimed at
-- order: 140
-- private: example search
-- caveat: A price search holds a currency or a pricing word, and a price check is a find for one on an open page.
--   A guessed price is a search with an amount that the prompt does not have.
-- caveat: The row with no domain holds the price searches and checks that aimed at no known site.
-- empty: No command in scope aimed at a site or asked for a price. Fast models rarely do, and exports often hold no commands.
with probes as materialized (
    select record_id, kind, text, domains, is_price_probe,
        if(kind = 'search' and is_price_probe and regexp_matches(text, '\d'), amounts_in(text), []) as amounts
    from queries
    where site is not null or is_price_probe
),

prompt_numbers as (
    select record_id, regexp_extract_all(regexp_replace(coalesce(prompt, ''), '(\d)[.,](\d)', '\1\2', 'g'), '\d+') as numbers
    from records
    where record_id in (select record_id from probes where len(amounts) > 0)
),

aimed as (
    select split, cluster_id, record_id, kind, text, is_price_probe, unnest(coalesce(domains, [null])) as domain,
        len(amounts) > 0 and not list_has_all(numbers, amounts) as is_guess
    from probes
    join turns using (record_id)
    left join prompt_numbers using (record_id)
)

select
    split,
    domain,
    count(distinct record_id) as turns,
    count(distinct cluster_id) as prompts,
    count_if(kind = 'search' and domain is not null) as site_searches,
    count_if(kind = 'search' and is_price_probe) as price_searches,
    count_if(is_guess) as guessed_prices,
    count_if(kind in ('open', 'click')) as opens,
    count_if(kind = 'find') as finds,
    count_if(kind = 'find' and is_price_probe) as price_checks,
    coalesce(min(text) filter (is_guess), min(text) filter (kind = 'search')) as example
from aimed
group by split, domain
qualify domain is null or is_leading(row_number() over (partition by split order by domain is null, site_searches desc, turns desc, domain))
order by split, domain is null, site_searches desc, turns desc, domain;
