package dev.coppice.advisor;

import dev.coppice.infoschema.Extent;
import dev.coppice.infoschema.MetadataView;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Declares {@code INFORMATION_SCHEMA.LAYOUT_ADVICE}, which has a row for each layout that the advisor ranks for a
 * table.
 */
public final class AdviceView {

    private record Row(Advice advice, int rank) {}

    private AdviceView() {}

    /** The advisor runs queries, which know this view, so it is made later than the view. */
    public static MetadataView<?> of(Supplier<Advisor> advisor) {
        Function<Extent, Stream<Row>> rows = extent -> extent.datasets().stream()
                .flatMap(dataset -> advisor.get().advise(extent.session(), dataset.id()).stream())
                .flatMap(advice ->
                        IntStream.rangeClosed(1, advice.ranked().size()).mapToObj(rank -> new Row(advice, rank)));
        return new MetadataView<>("LAYOUT_ADVICE", MetadataView.Qualifier.DATASET, rows)
                .text("table_name", row -> row.advice.table().id().table())
                .integer("rank", Row::rank)
                .text("layout", row -> row.advice.clauses(row.advice.proposal(row.rank)))
                .integer("current_bytes", row -> row.advice.current().totalBytes())
                .integer("predicted_bytes", row -> row.advice.proposal(row.rank).totalBytes());
    }
}
