package dev.coppice.format.parquet;

import dev.coppice.bucket.SourceFile;
import dev.coppice.common.Progress;
import dev.coppice.engine.duckdb.DuckDb;
import dev.coppice.format.parquet.ParquetFile.Leaf;
import dev.coppice.format.read.FileRequest;
import dev.coppice.format.read.ReadAttempt;
import dev.coppice.format.typed.FileVersion;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.ColumnBounds;
import dev.coppice.metadata.FileGroup;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Statistics;
import dev.coppice.storage.footer.ForeignFooter;
import dev.coppice.type.ScalarType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.parquet.schema.Type;

/** Groups users' Parquet files so that an engine can read them in place, where the needed columns want no reshaping. */
public final class ParquetGroups {
    private static final Column UNUSED = Column.of(0, "", ScalarType.BOOL);

    private final DuckDb duckDb;
    private final ReadAttempt reading;
    private final List<Column> needed;
    private final List<FileVersion> versions = new ArrayList<>();

    /** DuckDB casts each file of a group to the types of the first, so only files with the same fields share one. */
    private final Map<List<Type>, FileGroup> groups = new LinkedHashMap<>();

    /** @param columns for each top-level field, the needed column that it is, or {@link #UNUSED} */
    private record Member(ParquetFile file, List<String> names, List<Column> columns) {
        List<Leaf> neededLeaves() {
            return file.leaves().stream()
                    .filter(leaf -> !columns.get(leaf.field()).equals(UNUSED))
                    .toList();
        }
    }

    private ParquetGroups(DuckDb duckDb, ReadAttempt reading, List<Column> needed) {
        this.duckDb = duckDb;
        this.reading = reading;
        this.needed = needed;
    }

    /**
     * Empty unless every file has every needed column as a plain value of its type. It fails if a page is damaged, or a
     * value does not fit its column.
     */
    public static Optional<ParquetGroups> of(
            DuckDb duckDb, FileRequest request, List<Column> needed, Progress progress) {
        ParquetGroups groups = new ParquetGroups(duckDb, new ReadAttempt(request, progress, true), needed);
        for (SourceFile source : request.files()) {
            Member member = groups.member(new ParquetFile(source));
            if (!member.columns.containsAll(needed)) {
                return Optional.empty();
            }
            groups.add(member);
        }
        return Optional.of(groups);
    }

    private Member member(ParquetFile file) {
        List<String> names = ParquetNames.of(
                file.schema(), Column.rowType(reading.request().schema().columns()));
        Schema wanted = new Schema(needed, 0);
        List<Column> columns = new ArrayList<>();
        for (Type field : file.schema().getFields()) {
            columns.add(wanted.column(names.get(columns.size()))
                    .filter(column -> field.isPrimitive()
                            && !field.isRepetition(Type.Repetition.REPEATED)
                            && ParquetScalars.isPlain(field.asPrimitiveType(), column.type()))
                    .orElse(UNUSED));
        }
        return new Member(file, names, columns);
    }

    private void add(Member member) {
        check(member);
        versions.add(member.file.version());
        groups.computeIfAbsent(member.file.schema().getFields(), fields -> emptyGroupFor(member))
                .files()
                .add(member.file.source().path());
    }

    private static FileGroup emptyGroupFor(Member member) {
        Set<Integer> inNanoseconds = member.neededLeaves().stream()
                .filter(leaf -> ParquetScalars.isNanoseconds(leaf.type()))
                .map(Leaf::field)
                .collect(Collectors.toSet());
        return new FileGroup(new ArrayList<>(), member.columns, Path.of(""), inNanoseconds);
    }

    /** The engine refuses no value, so the columns that the footer does not vouch for are read once beforehand. */
    private void check(Member member) {
        Statistics footer = new ForeignFooter(member.file.footer());
        List<Leaf> sure = new ArrayList<>();
        List<Column> doubtful = new ArrayList<>();
        for (Leaf leaf : member.neededLeaves()) {
            Column column = member.columns.get(leaf.field());
            if (isVouchedFor(leaf, column, footer)) {
                sure.add(leaf);
            } else {
                doubtful.add(column);
            }
        }
        member.file.checkPages(sure, reading.progress());
        if (!doubtful.isEmpty()) {
            read(member, doubtful);
        }
    }

    /** A footer gives bounds only if the column's type can hold them. */
    private static boolean isVouchedFor(Leaf leaf, Column column, Statistics footer) {
        boolean mayBeNull = column.required() && !leaf.type().isRepetition(Type.Repetition.REQUIRED);
        boolean mayOverflow = ParquetScalars.mayOverflow(leaf.type(), column.type());
        if (!mayBeNull && !mayOverflow) {
            return true;
        }
        ColumnBounds bounds = footer.bounds(column);
        return !(mayBeNull && bounds.mayHaveNull())
                && !(mayOverflow && bounds.mayHaveValue() && (bounds.min() == null || bounds.max() == null));
    }

    private void read(Member member, List<Column> columns) {
        new ParquetRows(duckDb, reading, member.file, member.names, columns).drain();
    }

    public List<FileGroup> groups() {
        return List.copyOf(groups.values());
    }

    /** For when the engine has read them. */
    public void checkUnchanged() {
        versions.forEach(FileVersion::checkCurrent);
    }

    /** For when the engine could not read one. It fails with the name of the file and column that are at fault. */
    public void findFault() {
        versions.forEach(version -> read(member(new ParquetFile(version.file())), needed));
    }
}
