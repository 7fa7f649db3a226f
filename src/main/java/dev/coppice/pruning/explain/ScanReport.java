package dev.coppice.pruning.explain;

import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableFiles;
import dev.coppice.pruning.KeptFile;
import dev.coppice.pruning.Leaf;
import dev.coppice.pruning.QueryPruning;
import dev.coppice.pruning.Reading;
import dev.coppice.pruning.ScanPruning;
import dev.coppice.pruning.Shortcut;
import dev.coppice.sql.optimizer.Traits;
import dev.coppice.sql.plan.Expr;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A scan report explains one scan's pruning. It reads the footer of every file of the table, so it is made only on
 * request.
 *
 * @param funnel logical bytes, each stage within the one before
 * @param filters first those that reached the scan, in its order
 * @param shortcuts a sentence for each
 */
public record ScanReport(
        Table table, List<Stage> funnel, List<FilterNote> filters, List<String> shortcuts, BlockMap map) {

    public record Stage(String name, String detail, long bytes) {}

    /** For one of the query's scans. */
    public static ScanReport of(QueryPruning query, ScanPruning scan) {
        Reading reading = query.readingOf(scan);
        return new ScanReport(
                scan.scan().table(),
                funnel(scan, reading),
                notes(query, scan),
                reading.shortcuts().stream().map(ScanReport::describe).toList(),
                BlockMap.of(scan, reading));
    }

    private static List<Stage> funnel(ScanPruning scan, Reading reading) {
        Table table = scan.scan().table();
        TableFiles files = table.files();
        long columns = scan.leaves().stream()
                .map(leaf -> leaf.column().id())
                .distinct()
                .count();
        List<KeptFile> inPartitions = scan.inPartitions();
        List<KeptFile> billed = scan.billed();
        long blocks = KeptFile.blockCount(inPartitions);
        return List.of(
                new Stage("Whole table", FilterNotes.count(files.rows(), "row"), files.logicalBytes()),
                new Stage(
                        "Columns used",
                        share(
                                columns,
                                table.schema().columns().stream()
                                        .filter(column -> !column.isPseudo())
                                        .count()),
                        Leaf.bytes(
                                scan.leaves(), files.stream().map(scan::footer).toList())),
                new Stage(
                        "Partitions kept",
                        table.layout().partitioning() == null
                                ? "not partitioned"
                                : share(
                                        scan.partitions().size(),
                                        files.partitions().size()),
                        bytes(scan, inPartitions)),
                new Stage(
                        "Blocks kept",
                        table.layout().isClustered() ? share(KeptFile.blockCount(billed), blocks) : "not clustered",
                        bytes(scan, billed)),
                new Stage(
                        "Blocks read here",
                        share(KeptFile.blockCount(reading.files()), blocks),
                        bytes(scan, reading.files())));
    }

    private static String share(long part, long whole) {
        return String.format(Locale.ROOT, "%,d of %,d", part, whole);
    }

    private static long bytes(ScanPruning scan, List<KeptFile> files) {
        return files.stream()
                .mapToLong(file -> Leaf.bytes(scan.leaves(), file.runs()))
                .sum();
    }

    private static List<FilterNote> notes(QueryPruning query, ScanPruning scan) {
        FilterNotes notes = new FilterNotes(scan);
        List<Expr> filters = scan.scan().filters();
        Origins origins = new Origins(query.plan());
        Stream<FilterNote> heldBack = query.plan().nodes().stream()
                .flatMap(node -> Origins.conditionsOf(node).stream())
                .flatMap(condition -> origins.trace(condition).stream())
                .filter(traced -> traced.scan().equals(scan.scan()))
                .map(Origins.Traced::condition)
                .filter(condition ->
                        !filters.contains(Traits.harmlessCopy(condition).orElse(condition)))
                .map(notes::heldBack);
        return Stream.concat(
                        IntStream.range(0, filters.size())
                                .mapToObj(i -> notes.applied(
                                        filters.get(i), scan.tests().get(i))),
                        heldBack)
                .toList();
    }

    private static String describe(Shortcut shortcut) {
        return switch (shortcut) {
            case FOOTERS ->
                "Footers hold the counts, least and greatest values that the query asks for, so their blocks are not read.";
            case LIMIT -> "A few blocks fill the LIMIT, so the others are not read.";
            case TOP_ROWS -> "Blocks whose rows all sort after the last one within the LIMIT are not read.";
            case JOIN_KEYS -> "The join's small side ran first, and blocks that hold none of its keys were not read.";
            case SUBQUERY -> "A filter's subquery ran first, and blocks that its answer rules out were not read.";
        };
    }
}
