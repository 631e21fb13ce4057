-- title: Which brands are asked about, searched for, fetched, cited and mentioned?
-- grain: one row per brand in brands.csv
-- order: 180
-- caveat: Counts are of complete answers. Names match as whole words in any case, outside addresses, so a brand that is also
--   a common word counts too often. Fetched and cited need the brand's domains.
-- caveat: Share of voice is the brand's part of all mentions of listed brands, and position is its place among them in an answer.
--   The unprompted columns count answers whose own prompt did not name it; a model-only brand was in no prompt at all.
-- note: select 'Answers whose capture holds no text, such as scrubbed ones, are left out of the mention figures; without_text counts them.'
--   from result having max(without_text) > 0
-- empty: There is no brand list, or no turn in scope ran to its end. Load a brands.csv with `citetrace ingest`.
with outcomes as materialized (
    select *, if(is_mentioned, rank() over (partition by record_id order by mentioned_at nulls last), null) as position
    from brand_outcomes()
),

by_prompt as materialized (
    select split, brand, cluster_id,
        count_if(is_prompted) as prompted, count_if(is_searched) as searched, count_if(is_fetched) as fetched,
        count_if(is_cited) as cited, count(*) filter (is_mentioned) as mentioned,
        count(*) filter (position = 1) as named_first, sum(position) as positions,
        count_if(is_searched and not is_prompted) as searched_unprompted,
        count(*) filter (is_mentioned and not is_prompted) as mentioned_unprompted
    from outcomes
    group by all
),

prompt_totals as materialized (
    select split, cluster_id, sum(answers) as answers, sum(textless) as textless, sum(mentions) as mentions
    from (
        select split, cluster_id, count_if(has_text) as answers, count_if(not has_text) as textless, 0 as mentions
        from (select split, cluster_id, record_id not in (from textless_records()) as has_text from answers)
        group by all
        union all
        select split, cluster_id, 0, 0, mentioned from by_prompt)
    group by all
),

wholes as (
    select split, cluster_sizes(answers) as all_answers, cluster_sizes(mentions) as all_mentions,
        sum(textless) as textless, if(sum(answers) > 0, 1, null) as one_if_known
    from prompt_totals
    group by split
),

-- A row of zeros gives every brand its line.
parts as (
    select part.*, answers, mentions
    from by_prompt as part
    join prompt_totals on part.split is not distinct from prompt_totals.split and part.cluster_id = prompt_totals.cluster_id
    union all by name
    select split, brand, 0 as prompted, 0 as searched, 0 as fetched, 0 as cited, 0 as mentioned, 0 as named_first,
        0 as searched_unprompted, 0 as mentioned_unprompted, 0 as answers, 0 as mentions
    from wholes, brands
)

select
    parts.split, brand,
    sum(prompted) as prompted,
    sum(searched) as searched,
    if(any_value(domains) is null, null, sum(fetched)) as fetched,
    if(any_value(domains) is null, null, sum(cited)) as cited,
    sum(mentioned * one_if_known) as mentioned,
    share(mentioned, all_answers) as mention_rate,
    share_low(mentioned, answers, all_answers) as low,
    share_high(mentioned, answers, all_answers) as high,
    any_value(all_answers).n::bigint as answers,
    any_value(all_mentions.n * one_if_known)::bigint as all_mentions,
    share(mentioned, all_mentions) as voice_share,
    share_low(mentioned, mentions, all_mentions) as voice_low,
    share_high(mentioned, mentions, all_mentions) as voice_high,
    sum(named_first * one_if_known) as named_first,
    sum(positions) / nullif(sum(mentioned), 0) as mean_position,
    sum(searched_unprompted) as searched_unprompted,
    sum(mentioned_unprompted * one_if_known) as mentioned_unprompted,
    sum(prompted) = 0 and (sum(searched) > 0 or sum(mentioned * one_if_known) > 0) as is_model_only,
    any_value(textless) as without_text
from parts
join wholes on parts.split is not distinct from wholes.split
join brands using (brand)
group by parts.split, brand
order by parts.split, mentioned desc, cited desc nulls last, brand;
