package dev.coppice.pruning.shortcut;

import dev.coppice.pruning.KeptFile;
import dev.coppice.pruning.QueryPruning;
import dev.coppice.pruning.Reading;
import dev.coppice.pruning.ScanPruning;
import dev.coppice.pruning.filter.RowTest;
import dev.coppice.pruning.filter.Verdict;
import dev.coppice.sql.optimizer.UnusedColumns;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Shortcuts make a plan that gives the same answer as a pruned one, and reads less. Filters alone decide the bill, so
 * this is worked out only when a query is about to run.
 */
public final class Shortcuts {
    private final Readings readings;
    private final Rel plan;
    private final QueryPruning pruning;

    public Shortcuts(QueryPruning original, Probe probe) {
        this.readings = new Readings(probe);
        this.plan = original.scans().isEmpty() ? original.plan() : shorten(original);
        this.pruning = original.reading(readings.byOrigin());
    }

    public Rel plan() {
        return plan;
    }

    /** The same verdicts and figures, with what is really read. */
    public QueryPruning pruning() {
        return pruning;
    }

    /** For a scan in {@link #plan()} of a table that has files. */
    public Reading readingOf(Scan scan) {
        return readings.of(scan);
    }

    private Rel shorten(QueryPruning original) {
        // A rewrite meets the scans in the order in which the pruner did.
        Iterator<ScanPruning> scans = original.scans().iterator();
        Rel narrowed = original.plan()
                .rewrite(node -> narrow(
                        node instanceof Scan scan && scan.table().definition().hasFiles()
                                ? readings.start(scan, scans.next())
                                : node));
        return UnusedColumns.drop(narrowed.rewrite(this::dropSatisfiedFilters));
    }

    private Rel narrow(Rel node) {
        if (node instanceof Scan scan && readings.knows(scan)) {
            new KeyPruning(readings).bySubqueries(scan);
        } else if (node instanceof Rel.Join join) {
            new KeyPruning(readings).byOtherSide(join);
        } else if (node instanceof Rel.Filter filter
                && filter.input() instanceof Rel.Join join
                && join.kind() == Rel.Join.Kind.INNER) {
            // A condition that can fail stays above its join.
            new KeyPruning(readings)
                    .byOtherSide(new Rel.Join(join.kind(), join.left(), join.right(), filter.condition()));
        } else if (node instanceof Rel.Limit limit) {
            new LimitPruning(readings).prune(limit);
        } else if (node instanceof Rel.Aggregate aggregate) {
            return FooterAnswers.of(aggregate, readings).orElse(node);
        }
        return node;
    }

    /** Whole files decide, since storage may hand over more of a file than its kept blocks. */
    private Rel dropSatisfiedFilters(Rel node) {
        if (!(node instanceof Scan scan) || !readings.knows(scan)) {
            return node;
        }
        List<RowTest> tests = readings.origin(scan).tests();
        List<KeptFile> files = readings.files(scan);
        List<Expr> needed = IntStream.range(0, tests.size())
                .filter(i ->
                        !files.stream().allMatch(file -> tests.get(i).verdict(file.footer()::bounds) == Verdict.ALL))
                .mapToObj(scan.filters()::get)
                .toList();
        return new Scan(scan.table(), scan.bindings(), needed);
    }
}
