package dev.coppice.storage.footer;

import dev.coppice.metadata.Column;
import dev.coppice.metadata.ColumnBounds;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.FileStatistics;
import dev.coppice.metadata.Statistics;
import dev.coppice.storage.parquet.DecimalPlaces;
import dev.coppice.type.ScalarType;
import java.lang.ref.WeakReference;
import java.util.AbstractList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * A file's statistics in a small part of its footer's memory. It remembers what it has been asked about the file as a
 * whole, and goes back to the footer for blocks. A plan over many files therefore holds none of their footers.
 */
final class FileSummary implements FileStatistics {
    private final DataFile file;
    private final FooterStore footers;
    private final FileSchema schema;
    private final DecimalPlaces places;
    private final int blockCount;

    /** By leaf, one more than its size, so that 0 is one that is not known yet. */
    private final AtomicLongArray logicalBytes;

    /** By leaf. Threads that race to fill it get equal results. */
    private final @Nullable ColumnBounds[] bounds;

    private volatile WeakReference<Footer> footer;

    FileSummary(DataFile file, FooterStore footers) {
        Footer read = footers.of(file);
        this.file = file;
        this.footers = footers;
        this.schema = read.schema();
        this.places = read.places();
        this.blockCount = read.blocks().size();
        this.logicalBytes = new AtomicLongArray(schema.leafCount());
        this.bounds = new ColumnBounds[schema.leafCount()];
        this.footer = new WeakReference<>(read);
    }

    /** About what it takes once a few columns' bounds are known. */
    int memoryBytes() {
        return 600 + 24 * bounds.length;
    }

    private Footer footer() {
        Footer known = footer.get();
        if (known == null) {
            known = footers.of(file);
            footer = new WeakReference<>(known);
        }
        return known;
    }

    @Override
    public List<? extends Statistics> blocks() {
        return new AbstractList<Statistics>() {
            @Override
            public Statistics get(int block) {
                return footer().blocks().get(block);
            }

            @Override
            public int size() {
                return blockCount;
            }
        };
    }

    @Override
    public long rows() {
        return file.rows();
    }

    @Override
    public ColumnBounds bounds(Column column) {
        FileSchema.Field field = schema.field(column);
        if (field == null || field.column().type() != column.type()) {
            return footer().bounds(column);
        }
        ColumnBounds known = bounds[field.firstLeaf()];
        if (known == null) {
            known = footer().bounds(column);
            bounds[field.firstLeaf()] = known;
        }
        return known;
    }

    /** A column that was an INT64 in this file, or is newer than it, has none. */
    @Override
    public int decimalPlaces(Column column) {
        FileSchema.Field field = schema.field(column);
        return field == null || field.column().type() == ScalarType.INT64 ? 0 : places.of(column);
    }

    @Override
    public OptionalLong nullCount(Column column) {
        return footer().nullCount(column);
    }

    @Override
    public long logicalBytes(Column column, List<Integer> fieldPath) {
        return schema.sumOverLeaves(column, fieldPath, this::logicalBytes);
    }

    private long logicalBytes(int leaf) {
        if (logicalBytes.get(leaf) == 0) {
            logicalBytes.set(leaf, 1 + footer().chunk(leaf).logicalBytes(0, blockCount));
        }
        return logicalBytes.get(leaf) - 1;
    }

    @Override
    public long physicalBytes(Column column) {
        return footer().physicalBytes(column);
    }
}
