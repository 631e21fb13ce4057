-- The answers that are compared, each with its side, a or b.
--
-- Set split_by to what differs (account, cohort, model, ...) and side_a and
-- side_b to two of its values. For periods, set a_since, a_before, b_since and
-- b_before too; side_a and side_b are then only their names.
create or replace temp view compared_answers as
select
    *,
    case
        when getvariable('a_since') is null
            then case split when getvariable('side_a')::varchar then 'a' when getvariable('side_b')::varchar then 'b' end
        when asked_at >= as_utc(getvariable('a_since')) and asked_at < as_utc(getvariable('a_before')) then 'a'
        when asked_at >= as_utc(getvariable('b_since')) and asked_at < as_utc(getvariable('b_before')) then 'b'
    end as side
from answers
where side is not null;

-- One row per measure, over the prompts that both sides answered.
-- docs/compare.md explains the columns and gives the formulas.
with paired as materialized (
    select record_id, prompt_key, side, searched, fetched, cited, is_rated
    from compared_answers
    join (select record_id, fetched, cited, is_rated from answer_facts) using (record_id)
    where prompt_key is not null
    qualify min(side) over (partition by prompt_key) < max(side) over (partition by prompt_key)
),

page_counts as materialized (
    select record_id, result_source, count(*) as pages,
        count_if(platform = 'Reddit') as reddit, count_if(platform = 'Reddit' and is_cited) as reddit_cited,
        count_if(platform = 'YouTube') as youtube, count_if(platform = 'YouTube' and is_cited) as youtube_cited
    from sources
    semi join paired using (record_id)
    where is_fetched
    group by all
),

by_answer as materialized (
    from paired
    left join (select record_id, count(*) as searches from queries where kind = 'search' group by record_id) using (record_id)
    left join (
        select record_id,
            sum(if(result_source is null, 0, pages))::bigint as labelled,
            sum(reddit)::bigint as reddit, sum(reddit_cited)::bigint as reddit_cited,
            sum(youtube)::bigint as youtube, sum(youtube_cited)::bigint as youtube_cited
        from page_counts
        group by record_id
    ) using (record_id)
),

-- Each measure is hits out of a total, in the answers that can tell.
observations as (
    select prompt_key, side, unnest([
        {place: 1, measure: 'search rate', unit: 'rate', hits: searched::bigint, total: 1, tells: searched is not null},
        {place: 2, measure: 'searches per answer', unit: 'count', hits: searches, total: 1, tells: searches is not null},
        {place: 3, measure: 'fetched per answer', unit: 'count', hits: fetched, total: 1, tells: is_rated},
        {place: 4, measure: 'cited per answer', unit: 'count', hits: cited, total: 1, tells: searched and cited is not null},
        {place: 5, measure: 'citation rate', unit: 'rate', hits: cited, total: fetched, tells: is_rated},
        {place: 6, measure: 'Reddit share', unit: 'rate', hits: coalesce(reddit, 0), total: fetched, tells: is_rated},
        {place: 7, measure: 'Reddit citation rate', unit: 'rate', hits: reddit_cited, total: reddit, tells: is_rated},
        {place: 8, measure: 'YouTube share', unit: 'rate', hits: coalesce(youtube, 0), total: fetched, tells: is_rated},
        {place: 9, measure: 'YouTube citation rate', unit: 'rate', hits: youtube_cited, total: youtube, tells: is_rated}
    ], recursive := true)
    from by_answer
    union all
    select prompt_key, side, 10, 'pipeline ' || result_source, 'rate', coalesce(pages, 0), labelled, true
    from by_answer
    cross join (select distinct result_source from page_counts where result_source is not null)
    left join page_counts using (record_id, result_source)
),

-- A prompt's repeats are averaged, so that asking it more often on one side
-- cannot pass for a change.
cells as (
    select place, measure, unit, prompt_key, side, count(*) as repeats,
        sum(hits) as all_hits, sum(total) as all_total, avg(hits) as mean_hits, avg(total) as mean_total,
        var_pop(hits) as var_hits, var_pop(total) as var_total, covar_pop(hits, total) as covariance
    from observations
    where tells and total > 0
    group by place, measure, unit, prompt_key, side
    qualify count(*) over (partition by measure, prompt_key) = 2
),

residuals as (
    select *,
        sum(mean_total) over one_side as side_total,
        sum(mean_hits) over one_side / side_total as level,
        (mean_hits - level * mean_total) / side_total as residual,
        repeats * (var_hits - 2 * level * covariance + level ^ 2 * var_total) as repeat_squares
    from cells
    window one_side as (partition by measure, side)
),

-- Two made-up prompts that differ by one hit, one each way, keep prompts that
-- happen to agree from giving an interval of no width. Rates of 0 or 1 show
-- nothing of how hits cluster, so there they differ by all their pages.
margins as (
    select measure, count(*) as prompts, count_if(is_repeated)::bigint as repeated_prompts,
        if(bool_and(is_extreme), 1 / prompts, 1 / avg(size)) as step,
        student_t(prompts - 1) * sqrt(prompts / (prompts - 1) * (sum(gap ^ 2) + 2 * step ^ 2)) as margin
    from (
        select measure, prompt_key, sum(if(side = 'b', residual, -residual)) as gap,
            avg(side_total) as size, max(repeats) > 1 as is_repeated,
            bool_and(unit = 'rate' and level in (0, 1)) as is_extreme
        from residuals
        group by all)
    group by measure
),

levels as (
    select place, measure, unit,
        any_value(level) filter (side = 'a') as a, any_value(level) filter (side = 'b') as b,
        sum(all_hits) filter (side = 'a')::bigint as a_count, sum(all_total) filter (side = 'a')::bigint as a_total,
        sum(all_hits) filter (side = 'b')::bigint as b_count, sum(all_total) filter (side = 'b')::bigint as b_total,
        student_t(sum(repeats - 1)::bigint)
            * sqrt(greatest(sum(repeat_squares), 0) / nullif(sum(repeats - 1), 0) * sum(1 / repeats / side_total ^ 2)) as noise
    from residuals
    group by all
),

-- Pairs grow with the square of the repeats, so ten answers stand for a prompt
-- on each side. Record ids are hashes: the first ten are a fair sample.
sampled as (
    select record_id, prompt_key, side
    from by_answer
    where cited is not null
    qualify row_number() over (partition by prompt_key, side order by record_id) <= 10
),

cited_lists as materialized (
    select record_id, list(hash(page)) as pages, list(hash(domain)) as domains,
        bool_or(is_redirect(page, host)) as hides_pages, bool_or(domain is null) as hides_domains
    from sources
    semi join sampled using (record_id)
    where is_cited
    group by record_id
),

-- One redirect rules out all page overlaps: that engine would be left with only its answers that cite nothing.
cited_sets as materialized (
    select prompt_key, side, record_id, unnest([
        {place: 20, measure: 'cited pages overlap', items: if(exists (from cited_lists where hides_pages), null, coalesce(pages, []))},
        {place: 21, measure: 'cited domains overlap', items: if(hides_domains, null, coalesce(list_distinct(domains), []))}
    ], recursive := true)
    from sampled
    left join cited_lists using (record_id)
),

pairs as (
    select place, measure, prompt_key, if(one.side = other.side, one.side, 'across') as kind,
        overlap(one.items, other.items) as overlap, len(one.items) + len(other.items) as items
    from cited_sets as one
    join cited_sets as other using (place, measure, prompt_key)
    where one.record_id < other.record_id and len(one.items) + len(other.items) > 0
),

prompt_overlaps as (
    select place, measure, prompt_key,
        avg(overlap) filter (kind = 'a') as within_a, avg(overlap) filter (kind = 'b') as within_b,
        avg(overlap) filter (kind = 'across') as across_sides,
        avg(items / (1 + overlap)) as size, -- of the union, in which one item is one hit
        list_avg([within_a, within_b]) as within_sides, across_sides - within_sides as gap
    from pairs
    group by place, measure, prompt_key
    having across_sides is not null
),

measures as (
    select *, b - a as change from levels join margins using (measure)
    union all by name
    select place, measure, 'overlap' as unit, count(*) as prompts, count(gap) as repeated_prompts,
        avg(within_a) as a, avg(within_b) as b, avg(across_sides) as across, avg(within_sides) as noise, avg(gap) as change,
        student_t(repeated_prompts - 1)
            * sqrt((repeated_prompts * var_pop(gap) + 2 / avg(size) ^ 2) / repeated_prompts / (repeated_prompts - 1)) as margin
    from prompt_overlaps
    group by place, measure
)

select
    measure, unit, a, b, across, change,
    if(unit <> 'count' and change - margin < -1, -1, change - margin) as low,
    if(unit <> 'count' and change + margin > 1, 1, change + margin) as high,
    noise,
    case when low > 0 then 'higher' when high < 0 then 'lower' when low is not null then 'unclear' end as verdict,
    prompts, repeated_prompts, a_count, a_total, b_count, b_total,
    getvariable('side_a')::varchar as side_a, getvariable('side_b')::varchar as side_b
from measures
order by place, measure;
