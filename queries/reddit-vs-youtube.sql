-- title: How often are fetched Reddit and YouTube pages cited?
-- grain: one row per platform
-- order: 30
-- caveat: A page counts once per answer, and is cited if it leads or supports a citation. The lead rate counts only
--   the page that the citation's chip shows, which is nearer to a count of raw citation entries.
-- caveat: Platforms are told by domain. Ahrefs' rates are by channel: compare those with the channels report.
-- empty: No complete answer with a result list fetched a Reddit or YouTube page. Exports often hold no result lists.
-- note: select format('{} has fewer than 10 citations{}; with so few, the true rate lies above the interval more often than it should.',
--   platform, if(count(split) > 0, ' in some rows', '')) from result where cited between 1 and 9 group by platform order by platform
-- note: select format('One account gives {:.0f}% of the {} pages; the equal-weight rate counts all accounts alike.',
--   100 * top_account_pages / fetched, platform) from result
--   where accounts > 1 and top_account_pages > fetched / 2 and (select count(split) = 0 from result) order by platform
-- note: select format('No {} page was fetched, so there is no difference to give.', if(min(platform) = 'Reddit', 'YouTube', 'Reddit'))
--   from result having count(distinct platform) = 1
with pages as not materialized (
    from fetched_pages where is_rated and platform in ('Reddit', 'YouTube')
),

cells as (
    select split, platform, engine, account, cluster_id,
        count_if(not is_lead) as fetched, count_if(is_cited and not is_lead) as cited, count_if(is_lead) as lead_cited
    from (
        -- Lead pages come a second time, so that only cited addresses are read and joined.
        select split, platform, engine, account, cluster_id, is_cited, false as is_lead from pages
        union all
        select split, platform, engine, account, cluster_id, is_cited, true from pages semi join lead_pages() using (record_id, page) where is_cited)
    group by all
),

by_account as (
    select split, platform, account,
        equal_weight(sum(fetched), avg(1 / sum(fetched)) over platform_rows) as weight,
        count(*) over platform_rows as accounts,
        max(sum(fetched)) over platform_rows as top_account_pages
    from cells
    group by split, platform, account
    window platform_rows as (partition by split, platform)
),

by_prompt as (
    select cells.split, cells.platform, cluster_id, accounts, top_account_pages,
        sum(fetched) as fetched, sum(cited) as cited, sum(lead_cited) as lead_cited,
        sum(fetched * weight) as weighted_fetched, sum(cited * weight) as weighted_cited
    from cells
    join by_account on cells.split is not distinct from by_account.split
        and cells.platform = by_account.platform and cells.account = by_account.account
    group by all
),

rates as (
    select split, platform, accounts, top_account_pages, count(*) as prompts,
        sum(fetched) as fetched, sum(cited) as cited, sum(lead_cited) as lead_cited,
        rate(cited, fetched) as citation_rate, rate_low(cited, fetched) as low, rate_high(cited, fetched) as high,
        rate(lead_cited, fetched) as lead_rate, rate_low(lead_cited, fetched) as lead_low, rate_high(lead_cited, fetched) as lead_high,
        rate(weighted_cited, weighted_fetched) as equal_weight_rate,
        rate_low(weighted_cited, weighted_fetched) as equal_weight_low,
        rate_high(weighted_cited, weighted_fetched) as equal_weight_high
    from by_prompt
    group by split, platform, accounts, top_account_pages
),

engines as (
    select split, string_agg(distinct engine, ', ' order by engine) as engines from cells group by split
),

correlations as (
    select split, rate_correlation(reddit_cited, reddit, youtube_cited, youtube) as correlation
    from (
        select split, cluster_id,
            sum(if(platform = 'Reddit', cited, 0)) as reddit_cited, sum(if(platform = 'Reddit', fetched, 0)) as reddit,
            sum(if(platform = 'YouTube', cited, 0)) as youtube_cited, sum(if(platform = 'YouTube', fetched, 0)) as youtube
        from by_prompt
        group by all)
    group by split
)

select
    this.split, this.platform, this.fetched, this.cited, this.citation_rate, this.low, this.high,
    this.citation_rate - other.citation_rate as difference,
    difference - difference_margin(this.citation_rate - this.low, other.high - other.citation_rate, correlation) as difference_low,
    difference + difference_margin(this.high - this.citation_rate, other.citation_rate - other.low, correlation) as difference_high,
    this.lead_cited, this.lead_rate, this.lead_low, this.lead_high,
    this.equal_weight_rate, this.equal_weight_low, this.equal_weight_high,
    this.prompts, this.accounts, this.top_account_pages, engines.engines
from rates as this
join engines on this.split is not distinct from engines.split
join correlations on this.split is not distinct from correlations.split
left join rates as other on this.split is not distinct from other.split and this.platform <> other.platform
order by this.split, this.platform;
