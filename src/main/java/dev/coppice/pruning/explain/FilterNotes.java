package dev.coppice.pruning.explain;

import dev.coppice.metadata.Column;
import dev.coppice.metadata.EditFiles;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Table;
import dev.coppice.pruning.BigQueryRule;
import dev.coppice.pruning.KeptFile;
import dev.coppice.pruning.PartitionSearch;
import dev.coppice.pruning.ScanPruning;
import dev.coppice.pruning.explain.FilterNote.Effect;
import dev.coppice.pruning.filter.FilterReader;
import dev.coppice.pruning.filter.Obstacle;
import dev.coppice.pruning.filter.RowTest;
import dev.coppice.sql.optimizer.Traits;
import dev.coppice.sql.plan.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Words the pruner's verdicts on each filter, taken alone. */
final class FilterNotes {
    private static final FilterNote CHOICE_OF_EDITS = new FilterNote(
            "_CHANGE_TYPE",
            Effect.LOWERS_READING,
            "This scan reads the changes that DML has listed, and keeps those of the kinds that the query needs.");

    private final ScanPruning scan;
    private final Table table;
    private final Layout layout;
    private final List<KeptFile> files;
    private final List<KeptFile> billedFiles;

    FilterNotes(ScanPruning scan) {
        this.scan = scan;
        this.table = scan.scan().table();
        this.layout = table.layout();
        this.files = scan.inPartitions();
        this.billedFiles = scan.billed();
    }

    FilterNote applied(Expr filter, RowTest test) {
        if (choosesEdits(filter)) {
            return CHOICE_OF_EDITS;
        }
        RowTest forPartitions = BigQueryRule.forPartitions(test, layout);
        RowTest forBlocks = BigQueryRule.forBlocks(test, layout);
        int partitions = table.files().partitions().size();
        int partitionsKept = PartitionSearch.kept(table, forPartitions).size();
        long blocks = KeptFile.blockCount(files);
        long billed = KeptFile.blockCount(KeptFile.narrow(files, forBlocks));
        long unread = KeptFile.blockCount(billedFiles) - KeptFile.blockCount(KeptFile.narrow(billedFiles, test));

        List<String> sentences = new ArrayList<>();
        if (forPartitions.canSkip()) {
            sentences.add(
                    partitionsKept < partitions
                            ? "Keeps " + number(partitionsKept) + " of " + count(partitions, "partition") + "."
                            : "It is on the partitioning column, but every partition may hold a match.");
        }
        if (forBlocks.canSkip()) {
            sentences.add(byClustering(forBlocks, blocks, billed));
        } else if (!forPartitions.canSkip()) {
            sentences.add(whyNot(filter, test));
        } else if (wraps(forBlocks)) {
            sentences.add(
                    "BigQuery prunes blocks only by a bare clustering column, and this one is inside a function.");
        }
        if (unread > 0) {
            sentences.add("Coppice skips "
                    + count(unread, partitionsKept < partitions || billed < blocks ? "more block" : "block") + " by "
                    + (unread == 1 ? "its footer" : "their footers") + ", which BigQuery would bill.");
        }
        Effect effect = unread > 0 ? Effect.LOWERS_READING : Effect.NONE;
        return new FilterNote(
                ExpressionText.of(filter),
                partitionsKept < partitions || billed < blocks ? Effect.LOWERS_BYTES : effect,
                String.join(" ", sentences));
    }

    /** For a filter that the optimizer had to leave above the scan. */
    FilterNote heldBack(Expr filter) {
        if (choosesEdits(filter)) {
            return CHOICE_OF_EDITS;
        }
        RowTest test = FilterReader.read(filter, scan.scan());
        boolean couldPrune = BigQueryRule.forPartitions(test, layout).canSkip()
                || BigQueryRule.forBlocks(test, layout).canSkip();
        return new FilterNote(
                ExpressionText.of(filter),
                Effect.NONE,
                couldPrune
                        ? "Cannot prune from where it stands: a LIMIT, a window or an outer join lies between it and the"
                                + " table, so applying it earlier could change the answer."
                        : whyNot(filter, test));
    }

    /** Its text would name a column that users never see. */
    private boolean choosesEdits(Expr filter) {
        return columnsOf(filter).stream().anyMatch(EditFiles::isOwn);
    }

    private List<Column> columnsOf(Expr filter) {
        return Traits.columnsOf(filter).stream()
                .flatMap(column -> scan.scan().sourceOf(column).stream())
                .toList();
    }

    private String byClustering(RowTest forBlocks, long blocks, long kept) {
        String where = layout.partitioning() == null ? "" : " in the kept partitions";
        String result = kept < blocks
                ? "Keeps " + number(kept) + " of " + count(blocks, "block") + where + ", by clustering."
                : "It is on a clustering column, but every block" + where + " may hold a match.";
        int first = layout.clustering().get(0);
        boolean firstIsFiltered = columnsIn(BigQueryRule.forBlocks(RowTest.allOf(scan.tests()), layout))
                .anyMatch(column -> column.id() == first);
        if (firstIsFiltered) {
            return result;
        }
        return result + " Rows are sorted by " + table.schema().column(first).name()
                + " first, and no filter narrows that, so the values of " + names(columnsIn(forBlocks))
                + " are spread over the blocks.";
    }

    private String whyNot(Expr filter, RowTest test) {
        List<Column> columns = columnsOf(filter);
        List<Column> arranged = columns.stream().filter(this::isInLayout).toList();
        if (arranged.isEmpty()) {
            String why = layout.equals(Layout.PLAIN)
                    ? "the table is neither partitioned nor clustered."
                    : columns.isEmpty()
                            ? "it tests no column of the table."
                            : "the table is not partitioned or clustered by " + names(columns.stream()) + ".";
            return "Cannot lower the bytes: " + why
                    + obstacleIn(test)
                            .map(obstacle -> " Besides, " + describe(obstacle, columns))
                            .orElse("");
        }
        // A part that could prune alone is held back only by an OR.
        if (Stream.of(BigQueryRule.forPartitions(test, layout), BigQueryRule.forBlocks(test, layout))
                .flatMap(FilterNotes::columnsIn)
                .findAny()
                .isPresent()) {
            return "Cannot prune: it is an OR with "
                    + (columns.size() > 1 ? "another column" : "a test that bounds cannot decide")
                    + ", which any row may pass whatever its " + arranged.get(0).name() + ".";
        }
        return columnsIn(test).anyMatch(this::isInLayout)
                ? "Cannot lower the bytes: " + describe(Obstacle.WRAPPED_COLUMN, arranged)
                : "Cannot prune: " + describe(obstacleIn(test).orElse(Obstacle.FUNCTION), arranged);
    }

    private static String describe(Obstacle obstacle, List<Column> columns) {
        String names = columns.isEmpty() ? "the value" : names(columns.stream());
        return switch (obstacle) {
            case LEADING_WILDCARD ->
                "the pattern starts with a wildcard, so a match may sort anywhere. Only a fixed prefix prunes.";
            case REST_OF_PATTERN -> "bounds can decide only a pattern's fixed prefix.";
            case FUNCTION -> "bounds say nothing of what the function around " + names + " gives.";
            case SUBQUERY ->
                "a subquery's value is not known before the run. DECLARE a variable with it, and compare with that.";
            case OTHER_COLUMN -> "it compares " + names + " with something that is not a constant.";
            case NESTED_VALUE -> "the parts of a struct or an array have no bounds.";
            case WRAPPED_COLUMN -> "BigQuery does not prune through this function around " + names + ".";
            case OUTSIDE_LAYOUT -> "the table is not arranged by " + names + ".";
        };
    }

    private boolean isInLayout(Column column) {
        Partitioning partitioning = layout.partitioning();
        return layout.clustering().contains(column.id())
                || (partitioning != null && partitioning.columnId() == column.id());
    }

    private static boolean wraps(RowTest restricted) {
        return restricted.leaves().anyMatch(new RowTest.Unknown(Obstacle.WRAPPED_COLUMN)::equals);
    }

    private static Optional<Obstacle> obstacleIn(RowTest test) {
        return test.leaves()
                .flatMap(leaf ->
                        leaf instanceof RowTest.Unknown unknown ? Stream.of(unknown.obstacle()) : Stream.empty())
                .findFirst();
    }

    static Stream<Column> columnsIn(RowTest test) {
        return test.leaves()
                .flatMap(leaf -> leaf instanceof RowTest.OnColumn on ? Stream.of(on.column()) : Stream.empty());
    }

    private static String names(Stream<Column> columns) {
        return columns.map(Column::name).distinct().collect(Collectors.joining(" or "));
    }

    static String count(long count, String noun) {
        return number(count) + " " + noun + (count == 1 ? "" : "s");
    }

    private static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }
}
