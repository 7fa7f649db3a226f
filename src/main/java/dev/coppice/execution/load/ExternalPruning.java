package dev.coppice.execution.load;

import dev.coppice.bucket.SourceFile;
import dev.coppice.common.CoppiceException;
import dev.coppice.execution.write.LimitedValues;
import dev.coppice.format.HiveFolders;
import dev.coppice.format.option.FileFormat;
import dev.coppice.format.read.FileRequest;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.ColumnBounds;
import dev.coppice.metadata.FileStatistics;
import dev.coppice.metadata.Statistics;
import dev.coppice.pruning.filter.FilterReader;
import dev.coppice.pruning.filter.RowTest;
import dev.coppice.pruning.filter.Verdict;
import dev.coppice.sql.plan.Scan;
import dev.coppice.storage.footer.ForeignFooter;
import dev.coppice.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The files of an external table that a scan must read, going by their names, their folders and Parquet's footers. */
final class ExternalPruning {
    private final RowTest test;
    private final HiveFolders folders;
    private final List<Column> needed;
    private final List<SourceFile> files = new ArrayList<>();
    private long bytesRead;
    private long bytesProcessed;

    ExternalPruning(Scan scan, FileRequest request, List<Column> needed) {
        this.test = RowTest.allOf(scan.filters().stream()
                .map(filter -> FilterReader.read(filter, scan))
                .toList());
        this.folders = new HiveFolders(request);
        this.needed = needed;
        folders.checkKnownTo(request.schema(), request.files().get(0));
        if (request.options().hive().requireFilter()) {
            checkFiltered(scan);
        }
        for (SourceFile file : request.files()) {
            if (file.size() > 0 && mayMatch(file, column -> ColumnBounds.UNKNOWN)) {
                Optional<FileStatistics> footer =
                        request.format() == FileFormat.PARQUET ? ForeignFooter.read(file.location()) : Optional.empty();
                footer.ifPresentOrElse(statistics -> keepBlocks(file, statistics), () -> keepWhole(file));
            }
        }
    }

    private void checkFiltered(Scan scan) {
        if (!test.mapColumns(part -> folders.columns().contains(part.column()) ? part : RowTest.TRUE)
                .canSkip()) {
            throw CoppiceException.invalidQuery(
                    "Cannot query over table '" + scan.table().id() + "' without a filter over column(s) "
                            + folders.columns().stream()
                                    .map(column -> "'" + column.name() + "'")
                                    .collect(Collectors.joining(", "))
                            + " that can be used for partition elimination");
        }
    }

    private void keepWhole(SourceFile file) {
        files.add(file);
        bytesRead += file.size();
        bytesProcessed += file.size();
    }

    /** The engine is handed the whole file, so all its row groups count as read. */
    private void keepBlocks(SourceFile file, FileStatistics footer) {
        List<? extends Statistics> blocks = footer.blocks().stream()
                .filter(block -> mayMatch(file, block::bounds))
                .toList();
        if (blocks.isEmpty()) {
            return;
        }
        files.add(file);
        for (Column column : needed) {
            bytesRead += footer.physicalBytes(column);
            bytesProcessed += blocks.stream()
                    .mapToLong(block -> block.logicalBytes(column, List.of()))
                    .sum();
        }
    }

    private boolean mayMatch(SourceFile file, Function<Column, ColumnBounds> stored) {
        return test.verdict(column -> isConstant(column) ? constant(column, file) : inFile(column, stored))
                != Verdict.NONE;
    }

    /** Rounding to a type such as NUMERIC(5, 2) can take a value past the footer's bounds. */
    private static ColumnBounds inFile(Column column, Function<Column, ColumnBounds> stored) {
        return column.limits() != null && column.type() instanceof ScalarType type && type.isNumber()
                ? ColumnBounds.UNKNOWN
                : stored.apply(column);
    }

    private boolean isConstant(Column column) {
        return column.equals(Column.FILE_NAME) || folders.columns().contains(column);
    }

    private ColumnBounds constant(Column column, SourceFile file) {
        Object value = column.equals(Column.FILE_NAME)
                ? file.name()
                : LimitedValues.fit(column, folders.valueOf(column, file));
        if (value instanceof Double) {
            return ColumnBounds.UNKNOWN;
        }
        return value == null ? ColumnBounds.ALL_NULL : new ColumnBounds(value, value, true, true, false, false);
    }

    /** Whether some needed column comes from the files' paths rather than their content. */
    boolean needsFolders() {
        return needed.stream().anyMatch(this::isConstant);
    }

    List<SourceFile> files() {
        return files;
    }

    long bytesRead() {
        return bytesRead;
    }

    long bytesProcessed() {
        return bytesProcessed;
    }
}
