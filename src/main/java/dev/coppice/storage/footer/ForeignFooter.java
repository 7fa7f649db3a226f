package dev.coppice.storage.footer;

import com.google.common.base.Preconditions;
import dev.coppice.common.Names;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.ColumnBounds;
import dev.coppice.metadata.FileStatistics;
import dev.coppice.metadata.Statistics;
import dev.coppice.storage.file.Location;
import dev.coppice.type.ScalarType;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/**
 * Gives the statistics of a file that someone else wrote. Its blocks are its row groups, columns are matched by name,
 * and of one that it lacks nothing is known, since a folder's name may supply it. Logical sizes are estimates.
 */
public final class ForeignFooter implements FileStatistics {
    private final FileMetaData metadata;
    private final List<Block> blocks;

    /** By folded name. Names that differ only in case are left out. */
    private final Map<String, Field> fields = new HashMap<>();

    private record Field(SchemaElement element, int firstLeaf, int endLeaf) {
        boolean isFlat() {
            return element.isSetType() && element.repetition_type != FieldRepetitionType.REPEATED;
        }
    }

    /** Empty unless the file ends in a footer that makes sense; reading its rows then says what is wrong. */
    public static Optional<FileStatistics> read(Location file) {
        try {
            return Optional.of(new ForeignFooter(readMetadata(file)));
        } catch (IOException | RuntimeException e) {
            return Optional.empty();
        }
    }

    public static FileMetaData readMetadata(Location file) throws IOException {
        try (FSDataInputStream in = file.open()) {
            byte[] trailer = new byte[Footer.TRAILER];
            long trailerAt = file.length() - trailer.length;
            in.readFully(trailerAt, trailer);
            int length = Footer.metadataLength(trailer);
            in.seek(trailerAt - length);
            return Util.readFileMetaData(new BufferedInputStream(in), length);
        }
    }

    public ForeignFooter(FileMetaData metadata) {
        this.metadata = metadata;
        Iterator<SchemaElement> rest = metadata.schema.listIterator(1);
        Set<String> repeatedNames = new HashSet<>();
        int leaves = 0;
        while (rest.hasNext()) {
            SchemaElement element = rest.next();
            Field field = new Field(element, leaves, leaves + skipLeaves(element, rest));
            if (fields.put(Names.fold(element.name), field) != null) {
                repeatedNames.add(Names.fold(element.name));
            }
            leaves = field.endLeaf;
        }
        fields.keySet().removeAll(repeatedNames);
        for (RowGroup group : metadata.row_groups) {
            Preconditions.checkArgument(
                    group.columns.size() == leaves && group.columns.stream().allMatch(chunk -> chunk.isSetMeta_data()));
        }
        this.blocks = metadata.row_groups.stream().map(Block::new).toList();
    }

    private static int skipLeaves(SchemaElement top, Iterator<SchemaElement> rest) {
        int leaves = top.num_children == 0 ? 1 : 0;
        for (long left = top.num_children; left > 0; left--) {
            int children = rest.next().num_children;
            leaves += children == 0 ? 1 : 0;
            left += children;
        }
        return leaves;
    }

    @Override
    public List<? extends Statistics> blocks() {
        return blocks;
    }

    @Override
    public long rows() {
        return sum(Block::rows);
    }

    @Override
    public ColumnBounds bounds(Column column) {
        return column.type() instanceof ScalarType type
                ? Bounds.merge(
                        type, blocks.stream().map(block -> block.bounds(column)).toList())
                : ColumnBounds.UNKNOWN;
    }

    @Override
    public OptionalLong nullCount(Column column) {
        return blocks.stream().allMatch(block -> block.nullCount(column).isPresent())
                ? OptionalLong.of(sum(block -> block.nullCount(column).orElseThrow()))
                : OptionalLong.empty();
    }

    @Override
    public long logicalBytes(Column column, List<Integer> fieldPath) {
        return sum(block -> block.logicalBytes(column, fieldPath));
    }

    @Override
    public long physicalBytes(Column column) {
        return sum(block -> block.physicalBytes(column));
    }

    private long sum(ToLongFunction<Block> measure) {
        return blocks.stream().mapToLong(measure).sum();
    }

    /** Before files declared an order, writers compared bytes as signed. */
    private boolean hasKnownOrder(int leaf) {
        List<ColumnOrder> orders = metadata.column_orders;
        return orders != null
                && leaf < orders.size()
                && (orders.get(leaf).isSetTYPE_ORDER() || orders.get(leaf).isSetIEEE_754_TOTAL_ORDER());
    }

    private final class Block implements Statistics {
        private final RowGroup group;

        Block(RowGroup group) {
            this.group = group;
        }

        @Override
        public long rows() {
            return group.num_rows;
        }

        private ColumnMetaData chunk(int leaf) {
            return group.columns.get(leaf).meta_data;
        }

        private Optional<Field> flatField(Column column) {
            return Optional.ofNullable(fields.get(Names.fold(column.name())))
                    .filter(field -> field.isFlat() && column.type() instanceof ScalarType);
        }

        @Override
        public ColumnBounds bounds(Column column) {
            Field field = flatField(column).orElse(null);
            if (field == null || !chunk(field.firstLeaf).isSetStatistics()) {
                return ColumnBounds.UNKNOWN;
            }
            return new ForeignBounds((ScalarType) column.type(), field.element)
                    .of(chunk(field.firstLeaf).statistics, hasKnownOrder(field.firstLeaf), rows());
        }

        @Override
        public OptionalLong nullCount(Column column) {
            return flatField(column).map(field -> chunk(field.firstLeaf).statistics).stream()
                    .filter(statistics -> statistics.isSetNull_count() && statistics.null_count >= 0)
                    .mapToLong(statistics -> statistics.null_count)
                    .findAny();
        }

        @Override
        public long logicalBytes(Column column, List<Integer> fieldPath) {
            long uncompressed = sum(column, ColumnMetaData::getTotal_uncompressed_size);
            Field field = flatField(column).orElse(null);
            if (field == null || column.type() == ScalarType.INTERVAL) {
                return uncompressed;
            }
            var sizes = chunk(field.firstLeaf).size_statistics;
            return ((ScalarType) column.type())
                    .logicalBytes(
                            rows() - nullCount(column).orElse(0),
                            sizes != null && sizes.isSetUnencoded_byte_array_data_bytes()
                                    ? sizes.unencoded_byte_array_data_bytes
                                    : uncompressed);
        }

        @Override
        public long physicalBytes(Column column) {
            return sum(column, ColumnMetaData::getTotal_compressed_size);
        }

        private long sum(Column column, ToLongFunction<ColumnMetaData> measure) {
            Field field = fields.get(Names.fold(column.name()));
            return field == null
                    ? 0
                    : IntStream.range(field.firstLeaf, field.endLeaf)
                            .mapToObj(this::chunk)
                            .mapToLong(measure)
                            .sum();
        }
    }
}
