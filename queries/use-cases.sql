-- title: How often does each use case search, and do prompts that need fresh facts get a search?
-- grain: one row per use case
-- order: 110
-- caveat: Only live streams carry the use case. Rates are of the answers whose capture can show a search.
-- caveat: The unsearched-prompts report lists the prompts that needed fresh facts and got no search.
-- empty: No turn in scope ran to its end.
-- note: select 'No answer in scope has a prompt that is marked needs_fresh; that column of prompts.csv marks them.'
--   from result having sum(needs_fresh) = 0
with by_prompt as (
    select split, turn_use_case, cluster_id,
        count(*) as answers, count(searched) as known, count(*) filter (searched) as searched,
        count(searched) filter (needs_fresh) as fresh, count(*) filter (needs_fresh and not searched) as unsearched
    from answers
    group by all
)

select
    split,
    turn_use_case,
    sum(answers) as answers,
    sum(known) as search_known,
    sum(searched) as searched,
    rate(searched, known) as search_rate,
    rate_low(searched, known) as low,
    rate_high(searched, known) as high,
    sum(fresh) as needs_fresh,
    sum(unsearched) as unsearched,
    rate(unsearched, fresh) as unsearched_rate,
    rate_low(unsearched, fresh) as unsearched_low,
    rate_high(unsearched, fresh) as unsearched_high,
    count(*) as prompts
from by_prompt
group by split, turn_use_case
order by split, turn_use_case is null, answers desc, turn_use_case;
