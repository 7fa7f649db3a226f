package dev.coppice.execution.query;

import dev.coppice.engine.duckdb.cache.CacheLease;
import dev.coppice.pruning.Reading;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.storage.scan.SplitCache;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells the scan cache what liberties it may take with each scan of a plan. */
final class CachedScans {
    /** DuckDB tries these on the bounds of its own row groups. */
    private static final Set<Operator> BOUNDED = EnumSet.of(
            Operator.EQUAL,
            Operator.LESS,
            Operator.LESS_OR_EQUAL,
            Operator.GREATER,
            Operator.GREATER_OR_EQUAL,
            Operator.BETWEEN,
            Operator.IN);

    private final CacheLease lease;
    private final Function<Scan, Reading> readings;
    private final Set<Scan> ordered;

    CachedScans(CacheLease lease, Rel plan, Function<Scan, Reading> readings) {
        this.lease = lease;
        this.readings = readings;
        this.ordered = whoseOrderShows(plan).collect(Collectors.toSet());
    }

    SplitCache of(Scan scan) {
        return (splits, columns) -> lease.find(
                new CacheLease.Wanted(scan.table(), splits, columns, ordered.contains(scan), skipsByItself(scan)));
    }

    private static Stream<Scan> whoseOrderShows(Rel node) {
        if (node instanceof Rel.Aggregate || node instanceof Rel.Sort) {
            return Stream.empty();
        }
        return node instanceof Scan scan
                ? Stream.of(scan)
                : node.inputs().stream().flatMap(CachedScans::whoseOrderShows);
    }

    private boolean skipsByItself(Scan scan) {
        return readings.apply(scan).shortcuts().isEmpty()
                && scan.filters().stream().allMatch(CachedScans::isBounded);
    }

    private static boolean isBounded(Expr filter) {
        return filter instanceof Expr.Call call
                && Operator.of(call).filter(BOUNDED::contains).isPresent()
                && call.argument(0) instanceof PlanColumn
                && call.arguments().stream().skip(1).allMatch(Expr.Literal.class::isInstance);
    }
}
