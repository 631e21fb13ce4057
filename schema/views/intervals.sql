-- Rates and their 95% intervals; docs/methods.md gives the formulas.
--
-- The aggregates take one row per cluster, which holds the cluster's hits and
-- its total. `list_transform([x], lambda v: ...)[1]` names a value, so that a
-- macro's expansion stays small.

-- The 97.5th percentile of Student's t, to within 2e-7. Fisher's expansion in
-- 1/df is too coarse up to 12 degrees of freedom, so those are tabulated.
create or replace macro student_t(df) as
case
    when df > 12 then 1.959963985 + (2.372271230 + (2.822498616 + (2.555849680 + (1.589534053 + 0.732898212 / df) / df) / df) / df) / df
    when df > 0 then [12.70620474, 4.30265273, 3.18244631, 2.77644511, 2.57058184, 2.44691185,
        2.36462425, 2.30600414, 2.26215716, 2.22813885, 2.20098516, 2.17881283][df::bigint]
end;

-- Aggregate: what an interval needs to know of the clusters' totals.
create or replace macro cluster_sizes(total) as
{n: sum(total::double), clusters: count(nullif(total, 0)), squares: sum(total::double * total)};

-- Aggregate: all that an interval needs. Clusters with no hit add nothing to
-- the first three sums, so their rows may be missing if `sizes` covers them.
create or replace macro cluster_sums(hits, total, sizes) as
{k: sum(hits::double), kk: sum(hits::double * hits), kn: sum(hits::double * total), sizes: sizes};

-- The sum over clusters of (hits - p * total)^2.
create or replace macro squared_residuals(s) as
greatest(s['kk'] - 2 * s['k'] / s['sizes']['n'] * s['kn'] + (s['k'] / s['sizes']['n']) ^ 2 * s['sizes']['squares'], 0);

-- Wilson's bound (side -1 or 1) for the rate p, with shrink = t^2 / effective size.
create or replace macro wilson_bound(p, shrink, side) as
list_transform([shrink], lambda w: case
    when w is null then null
    when p = (side + 1) / 2 then p
    else (p + w / 2 + side * sqrt(w * p * (1 - p) + w * w / 4)) / (1 + w)
end)[1];

-- A bound of the clustered interval, from cluster_sums. One cluster gives NULL.
-- Rounding lets a weighted rate of 1 be 1, whatever order its sums were taken in.
create or replace macro clustered_bound(sums, side) as
list_transform([sums], lambda s: wilson_bound(
    round(s['k'] / s['sizes']['n'], 12),
    student_t(s['sizes']['clusters'] - 1) ^ 2 * case
        when round(s['k'] / s['sizes']['n'], 12) in (0, 1) then s['sizes']['squares'] / s['sizes']['n'] ^ 2
        else greatest(1 / s['sizes']['n'],
            s['sizes']['clusters'] / (s['sizes']['clusters'] - 1) * squared_residuals(s) / (s['k'] * (s['sizes']['n'] - s['k'])))
    end,
    side))[1];

-- Aggregates: a rate and its interval, from one row per cluster.
create or replace macro rate(hits, total) as sum(hits::double) / nullif(sum(total::double), 0);
create or replace macro rate_low(hits, total) as clustered_bound(cluster_sums(hits, total, cluster_sizes(total)), -1);
create or replace macro rate_high(hits, total) as clustered_bound(cluster_sums(hits, total, cluster_sizes(total)), 1);

-- Aggregates: the same for one part of a whole, such as a domain among all
-- citations, from the rows of only those clusters that hold the part. `whole`
-- is cluster_sizes over every cluster.
create or replace macro share(hits, whole) as sum(hits::double) / nullif(any_value(whole)['n'], 0);
create or replace macro share_low(hits, total, whole) as clustered_bound(cluster_sums(hits, total, any_value(whole)), -1);
create or replace macro share_high(hits, total, whole) as clustered_bound(cluster_sums(hits, total, any_value(whole)), 1);

-- Aggregate: the correlation of two rates that are measured on the same
-- clusters; 0 when either does not vary.
create or replace macro rate_correlation(hits_a, total_a, hits_b, total_b) as
list_transform([{
    p: rate(hits_a, total_a), q: rate(hits_b, total_b),
    kk: sum(hits_a::double * hits_b), kn: sum(hits_a::double * total_b),
    nk: sum(total_a::double * hits_b), nn: sum(total_a::double * total_b),
    spread: squared_residuals(cluster_sums(hits_a, total_a, cluster_sizes(total_a)))
        * squared_residuals(cluster_sums(hits_b, total_b, cluster_sizes(total_b)))
}], lambda c: case
    when c['spread'] > 1e-9 then (c['kk'] - c['q'] * c['kn'] - c['p'] * c['nk'] + c['p'] * c['q'] * c['nn']) / sqrt(c['spread'])
    else 0
end)[1];

-- Newcombe's margin for a difference of two rates, from the distance of each
-- rate to the bound that matters.
create or replace macro difference_margin(reach_a, reach_b, correlation) as
sqrt(abs(reach_a ^ 2 + reach_b ^ 2 - 2 * correlation * reach_a * reach_b));

-- The weight of one account's rows when all accounts count alike. The weighted
-- totals add up to Kish's effective size, which caps the interval's.
create or replace macro equal_weight(account_total, mean_inverse_total) as
1 / (account_total * mean_inverse_total);
