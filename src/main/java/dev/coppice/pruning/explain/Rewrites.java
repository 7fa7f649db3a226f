package dev.coppice.pruning.explain;

import com.google.common.collect.BoundType;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.coppice.common.Names;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Layout;
import dev.coppice.pruning.filter.CivilTime;
import dev.coppice.pruning.filter.Domain;
import dev.coppice.pruning.filter.FilterReader;
import dev.coppice.pruning.filter.Point;
import dev.coppice.pruning.filter.RowTest;
import dev.coppice.pruning.filter.Wrapping;
import dev.coppice.sql.analysis.QueryAnalyzer;
import dev.coppice.sql.function.Transform;
import dev.coppice.sql.function.calendar.CivilTimes;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.optimizer.ConstantEvaluator;
import dev.coppice.sql.optimizer.ConstantFolding;
import dev.coppice.sql.optimizer.Traits;
import dev.coppice.sql.parse.Span;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.type.ScalarType;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * This finds the filters in a query's text that wrap a column in functions, and restates each on the bare column. The
 * new filter is the pruner's own reading of the old one, written out, so the two pass the same rows, unless it says
 * that it leaves early years aside.
 */
public final class Rewrites {
    private static final int MAX_YEARS = 8;

    private final String sql;
    private final ConstantFolding folding;
    private final Multimap<Expr, Span> places = LinkedHashMultimap.create();

    /**
     * The whole query with one filter replaced.
     *
     * @param differsBeforeYear1000 whether the filters disagree on some times so early, as they do on no others
     */
    public record Rewrite(TableId table, String before, String after, String sql, boolean differsBeforeYear1000) {

        /** Whether the new filter has today's value where the old one asked for the time. */
        public boolean freezesTime() {
            return Names.fold(before).contains("current_");
        }
    }

    private Rewrites(String sql, ConstantEvaluator evaluator) {
        this.sql = sql;
        this.folding = new ConstantFolding(evaluator);
    }

    /** The analyzer is given the text of one query. */
    public static List<Rewrite> of(String sql, QueryAnalyzer analyzer, ConstantEvaluator evaluator) {
        Rewrites rewrites = new Rewrites(sql, evaluator);
        analyzer.onExpression(rewrites.places::put);
        Rel plan = analyzer.query(sql);
        Origins origins = new Origins(plan);
        return plan.nodes().stream()
                .flatMap(node -> rewrites.among(Origins.conditionsOf(node), origins).stream())
                .distinct()
                .toList();
    }

    private List<Rewrite> among(List<Expr> conditions, Origins origins) {
        List<Optional<Origins.Traced>> traced =
                folding.fold(conditions).stream().map(origins::trace).toList();
        List<Rewrite> found = new ArrayList<>();
        for (int i = 0; i < conditions.size(); i++) {
            Expr written = conditions.get(i);
            traced.get(i).ifPresent(filter -> {
                List<RowTest> fellows = traced.stream()
                        .flatMap(Optional::stream)
                        .filter(other -> other.scan().equals(filter.scan()))
                        .map(other -> FilterReader.read(other.condition(), other.scan()))
                        .toList();
                unwrapped(filter, RowTest.allOf(fellows))
                        .flatMap(test -> replace(
                                written, test.values(), filter.scan().table().id()))
                        .ifPresent(found::add);
            });
        }
        return found;
    }

    private static Optional<RowTest.OnColumn> unwrapped(Origins.Traced filter, RowTest fellows) {
        if (Traits.columnsOf(filter.condition()).size() != 1) {
            return Optional.empty();
        }
        RowTest test = FilterReader.read(filter.condition(), filter.scan());
        if (test.leaves().allMatch(leaf -> leaf instanceof RowTest.OnColumn on && on.wrapping() == Wrapping.BARE)) {
            return Optional.empty();
        }
        return bare(test).or(() -> yearByYear(filter, fellows));
    }

    private static Optional<RowTest.OnColumn> bare(RowTest test) {
        return test.mapColumns(leaf -> new RowTest.OnColumn(leaf.column(), leaf.values(), Wrapping.BARE))
                        instanceof RowTest.OnColumn one
                ? Optional.of(one)
                : Optional.empty();
    }

    /** A month's number comes round every year, but within the years that other filters leave it keeps the order. */
    private static Optional<RowTest.OnColumn> yearByYear(Origins.Traced filter, RowTest fellows) {
        PlanColumn time = Traits.columnsOf(filter.condition()).iterator().next();
        Optional<Column> source =
                filter.scan().sourceOf(time).filter(column -> Layout.canPartitionByTime(column.type()));
        List<RowTest> bounding = fellows.conjuncts().stream()
                .filter(part -> part instanceof RowTest.OnColumn on && source.equals(Optional.of(on.column())))
                .toList();
        return bare(RowTest.allOf(bounding))
                .flatMap(bounded -> bare(RowTest.anyOf(years(bounded.values())
                        .mapToObj(year -> FilterReader.read(withinYear(filter.condition(), time, year), filter.scan()))
                        .toList())));
    }

    private static IntStream years(Domain values) {
        if (values.hasNull() || values.ranges().isEmpty()) {
            return IntStream.empty();
        }
        Range<Point> span = values.ranges().span();
        if (!span.hasLowerBound() || !span.hasUpperBound()) {
            return IntStream.empty();
        }
        int first = CivilTimes.of(span.lowerEndpoint().value()).getYear();
        int last = CivilTimes.of(span.upperEndpoint().value())
                .minusNanos(span.upperBoundType() == BoundType.OPEN ? 1 : 0)
                .getYear();
        return last - first < MAX_YEARS && first >= 1 && last <= 9999
                ? IntStream.rangeClosed(first, last)
                : IntStream.empty();
    }

    private static Expr withinYear(Expr condition, PlanColumn time, int year) {
        Expr date = Expr.Cast.to(ScalarType.DATE, time);
        Literal yearBefore = new Literal(ScalarType.DATE, LocalDate.of(year - 1, 12, 31));
        Expr counted = condition.rewrite(node -> Stream.of("MONTH", "QUARTER")
                .filter(part -> node instanceof Expr.Call call
                        && call.is(Operator.EXTRACT)
                        && call.arguments().equals(List.of(time, Literal.of(part))))
                .<Expr>map(part ->
                        new Expr.Call("DATE_DIFF", List.of(date, yearBefore, Literal.of(part)), ScalarType.INT64))
                .findFirst()
                .orElse(node));
        Expr inYear = Operator.BETWEEN.test(
                date,
                new Literal(ScalarType.DATE, LocalDate.of(year, 1, 1)),
                new Literal(ScalarType.DATE, LocalDate.of(year, 12, 31)));
        return Operator.AND.test(inYear, counted);
    }

    /** A condition that is written twice is left alone: in the other place, FALSE and NULL may differ. */
    private Optional<Rewrite> replace(Expr condition, Domain values, TableId table) {
        Domain plain =
                condition.contains(node -> node instanceof Expr.Call call && Functions.is(call, Transform.FORMAT_TIME))
                        ? withoutShortYears(values)
                        : values;
        return innermost(places.get(condition).stream()).flatMap(place -> {
            Stream<Span> references = places
                    .get(Traits.columnsOf(condition).iterator().next())
                    .stream()
                    .filter(place::encloses);
            return references
                    .findFirst()
                    .flatMap(reference -> DomainText.of(reference.text(), plain))
                    .map(after ->
                            new Rewrite(table, place.text(), after, spliced(place, after), !plain.equals(values)));
        });
    }

    /**
     * As text, the years 3, 21 and 203 all come after 2024, which nobody who compares formatted times has in mind. Here
     * all times before the year 1000 go the way of its first days, unless the filter asks for such times alone.
     */
    private static Domain withoutShortYears(Domain values) {
        ScalarType type = values.type();
        if (!Layout.canPartitionByTime(type)) {
            return values;
        }
        // Where the year starts depends on the format's time zone.
        LocalDateTime start = LocalDateTime.of(1000, 1, type == ScalarType.TIMESTAMP ? 2 : 1, 0, 0);
        Range<Point> early = Range.lessThan(new Point(type, CivilTime.as(type, start)));
        RangeSet<Point> ranges = TreeRangeSet.create(values.ranges());
        ranges.remove(early);
        if (ranges.isEmpty()) {
            return values;
        }
        if (ranges.contains(early.upperEndpoint())) {
            ranges.add(early);
        }
        return new Domain(type, ImmutableRangeSet.copyOf(ranges), values.hasNull(), false);
    }

    /** Parentheses give an expression a second place, around its first. */
    private static Optional<Span> innermost(Stream<Span> candidates) {
        List<Span> all = candidates.toList();
        return all.stream()
                .filter(place -> all.stream().allMatch(other -> other.encloses(place)))
                .findFirst();
    }

    /** The parser counts code points. */
    private String spliced(Span place, String replacement) {
        int start = sql.offsetByCodePoints(0, place.start());
        int end = sql.offsetByCodePoints(0, place.end());
        String before = start > 0 && Character.isLetter(sql.charAt(start - 1)) ? " " : "";
        String after = end < sql.length() && Character.isLetter(sql.charAt(end)) ? " " : "";
        return sql.substring(0, start) + before + replacement + after + sql.substring(end);
    }
}
