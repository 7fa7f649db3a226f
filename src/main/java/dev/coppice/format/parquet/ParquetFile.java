package dev.coppice.format.parquet;

import com.google.common.base.Preconditions;
import dev.coppice.bucket.SourceFile;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.format.read.ReadAttempt;
import dev.coppice.format.read.Spreadsheets;
import dev.coppice.format.typed.FileVersion;
import dev.coppice.storage.footer.ForeignFooter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;

/** A user's Parquet file as its footer describes it, which tells more than DuckDB's view of it. */
final class ParquetFile {
    private final SourceFile source;
    private final FileVersion version;
    private final FileMetaData footer;
    private final MessageType schema;
    private final List<Leaf> leaves = new ArrayList<>();

    /** @param field the place of the top-level field that it is in */
    record Leaf(int place, int field, String path, PrimitiveType type) {}

    ParquetFile(SourceFile source) {
        this.source = source;
        this.version = FileVersion.of(source);
        try {
            this.footer = ForeignFooter.readMetadata(source.location());
            this.schema = new ParquetMetadataConverter()
                    .fromParquetMetadata(new FileMetaData(footer.version, footer.schema, 0, List.of()))
                    .getFileMetaData()
                    .getSchema();
            for (int field = 0; field < schema.getFieldCount(); field++) {
                addLeaves(field, schema.getFieldName(field), schema.getType(field));
            }
            for (RowGroup group : footer.row_groups) {
                Preconditions.checkArgument(group.columns.size() == leaves.size()
                        && group.columns.stream().allMatch(chunk -> chunk.isSetMeta_data()));
            }
        } catch (IOException | RuntimeException e) {
            throw unreadable(source);
        }
    }

    private static CoppiceException unreadable(SourceFile source) {
        CoppiceException failure =
                ReadAttempt.failure(source.name() + " is not a Parquet file, or is damaged or encrypted.");
        try (FSDataInputStream content = source.location().open()) {
            Spreadsheets.refuse(source, content);
        } catch (IOException e) {
            failure.addSuppressed(e);
        }
        return failure;
    }

    private void addLeaves(int field, String path, Type type) {
        if (type.isPrimitive()) {
            leaves.add(new Leaf(leaves.size(), field, path, type.asPrimitiveType()));
        } else {
            type.asGroupType().getFields().forEach(inner -> addLeaves(field, path + "." + inner.getName(), inner));
        }
    }

    FileVersion version() {
        return version;
    }

    SourceFile source() {
        return source;
    }

    FileMetaData footer() {
        return footer;
    }

    MessageType schema() {
        return schema;
    }

    List<Leaf> leaves() {
        return leaves;
    }

    /** Fails unless DuckDB can decode these leaves, and their pages match the checksums that they have. */
    void checkPages(List<Leaf> read, Progress progress) {
        try (FSDataInputStream in = source.location().open()) {
            ParquetPages pages = new ParquetPages(in);
            for (RowGroup group : footer.row_groups) {
                for (Leaf leaf : read) {
                    progress.check();
                    check(leaf, group.columns.get(leaf.place).meta_data, pages);
                }
            }
        } catch (IOException e) {
            throw FileVersion.changed(source);
        }
    }

    private void check(Leaf leaf, ColumnMetaData chunk, ParquetPages pages) {
        if (chunk.encodings.contains(Encoding.BYTE_STREAM_SPLIT)
                && leaf.type.getPrimitiveTypeName() == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY) {
            throw unsupported(leaf.path, ParquetScalars.describe(leaf.type) + " in the encoding BYTE_STREAM_SPLIT");
        }
        pages.damageIn(chunk).ifPresent(damage -> {
            version.checkCurrent();
            throw failure(leaf.path, "The file is damaged: " + damage);
        });
    }

    CoppiceException unsupported(String column, String type) {
        return failure(column, "Its Parquet type, " + type + ", is not supported.");
    }

    CoppiceException failure(String column, String text) {
        return ReadAttempt.failure(source, column, text);
    }
}
