package dev.coppice.storage.footer;

import dev.coppice.metadata.Column;
import dev.coppice.metadata.ColumnBounds;
import dev.coppice.metadata.FileStatistics;
import dev.coppice.metadata.Statistics;
import dev.coppice.storage.parquet.DecimalPlaces;
import dev.coppice.storage.parquet.FooterChecksum;
import dev.coppice.storage.parquet.ParquetSchema;
import dev.coppice.type.ScalarType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.Util;

/** Holds what the tail of one of our files says: its schema, and each block's place, bounds and sizes. */
public final class Footer implements FileStatistics {
    /** The footer's length and the magic number, which end every Parquet file. */
    static final int TRAILER = 8;

    private final byte[] indexes;
    private final int bodyLength;
    private final long bodyChecksum;
    private final FileSchema schema;
    private final DecimalPlaces places;
    private final ChunkIndex[] chunks;

    /** The first row of each block, and then the number of rows. */
    private final int[] firstRows;

    private final List<Span> blocks;
    private final Span whole;

    public Footer(byte[] tail, long fileLength) {
        int footerAt = tail.length - TRAILER - metadataLength(tail);
        FileMetaData metadata = readMetadata(tail, footerAt);
        Map<String, String> notes =
                metadata.key_value_metadata.stream().collect(Collectors.toMap(KeyValue::getKey, KeyValue::getValue));
        this.indexes = Arrays.copyOf(tail, footerAt);
        this.bodyLength = (int) fileLength - tail.length;
        this.bodyChecksum = Long.parseLong(notes.get(FooterChecksum.BODY_CHECKSUM));
        this.schema = FileSchema.of(metadata.schema, notes.getOrDefault(ParquetSchema.SCALAR_TYPES, ""));
        this.places = DecimalPlaces.parse(notes.getOrDefault(DecimalPlaces.KEY, ""));
        List<ColumnChunk> columns = metadata.row_groups.get(0).columns;
        this.chunks = new ChunkIndex[columns.size()];
        Arrays.setAll(chunks, leaf -> new ChunkIndex(this, schema.leaf(leaf), columns.get(leaf)));
        this.firstRows = IntStream.concat(
                        chunks[0].offsetIndex().page_locations.stream().mapToInt(page -> (int) page.first_row_index),
                        IntStream.of((int) metadata.num_rows))
                .toArray();
        this.blocks = IntStream.range(0, firstRows.length - 1)
                .mapToObj(block -> new Span(block, block + 1))
                .toList();
        this.whole = new Span(0, blocks.size());
    }

    /** From bytes that end with a trailer. */
    static int metadataLength(byte[] end) {
        return ByteBuffer.wrap(end).order(ByteOrder.LITTLE_ENDIAN).getInt(end.length - TRAILER);
    }

    private static FileMetaData readMetadata(byte[] tail, int at) {
        try {
            return Util.readFileMetaData(new ByteArrayInputStream(tail, at, tail.length - at));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public FileSchema schema() {
        return schema;
    }

    DecimalPlaces places() {
        return places;
    }

    public ChunkIndex chunk(int leaf) {
        return chunks[leaf];
    }

    public int bodyLength() {
        return bodyLength;
    }

    public long bodyChecksum() {
        return bodyChecksum;
    }

    /** About what it takes once the columns' sizes, and a few columns' bounds, are decoded. */
    int memoryBytes() {
        return 512 + 2 * indexes.length + chunks.length * (160 + 20 * blocks.size());
    }

    InputStream indexAt(int fileOffset) {
        return new ByteArrayInputStream(indexes, fileOffset - bodyLength, indexes.length);
    }

    int rows(int fromBlock, int toBlock) {
        return firstRows[toBlock] - firstRows[fromBlock];
    }

    /** Of all the columns that users are charged for. */
    public long logicalBytes() {
        return schema.columns().stream()
                .filter(column -> !column.isPseudo())
                .mapToLong(column -> logicalBytes(column, List.of()))
                .sum();
    }

    @Override
    public List<? extends Statistics> blocks() {
        return blocks;
    }

    @Override
    public long rows() {
        return whole.rows();
    }

    @Override
    public ColumnBounds bounds(Column column) {
        return whole.bounds(column);
    }

    @Override
    public OptionalLong nullCount(Column column) {
        return whole.nullCount(column);
    }

    @Override
    public long logicalBytes(Column column, List<Integer> fieldPath) {
        return whole.logicalBytes(column, fieldPath);
    }

    @Override
    public long physicalBytes(Column column) {
        return whole.physicalBytes(column);
    }

    /** One block, or all of them. */
    private final class Span implements Statistics {
        private final int from;
        private final int to;

        Span(int from, int to) {
            this.from = from;
            this.to = to;
        }

        @Override
        public long rows() {
            return Footer.this.rows(from, to);
        }

        @Override
        public ColumnBounds bounds(Column column) {
            if (!(column.type() instanceof ScalarType)) {
                return ColumnBounds.UNKNOWN;
            }
            FileSchema.Field field = schema.field(column);
            if (field == null) {
                return ColumnBounds.ALL_NULL;
            }
            ChunkIndex chunk = chunks[field.firstLeaf()];
            ColumnBounds bounds = to - from == 1 ? chunk.bounds(from) : chunk.bounds();
            return field.column().type() == column.type() ? bounds : Bounds.widen(bounds, (ScalarType) column.type());
        }

        @Override
        public OptionalLong nullCount(Column column) {
            if (!(column.type() instanceof ScalarType)) {
                return OptionalLong.empty();
            }
            FileSchema.Field field = schema.field(column);
            return field == null ? OptionalLong.of(rows()) : chunks[field.firstLeaf()].nullCount(from, to);
        }

        @Override
        public long logicalBytes(Column column, List<Integer> fieldPath) {
            return schema.sumOverLeaves(column, fieldPath, leaf -> chunks[leaf].logicalBytes(from, to));
        }

        @Override
        public long physicalBytes(Column column) {
            FileSchema.Field field = schema.field(column);
            if (field == null) {
                return 0;
            }
            long bytes = 0;
            for (int leaf = field.firstLeaf(); leaf < field.endLeaf(); leaf++) {
                bytes += this == whole ? chunks[leaf].length() : chunks[leaf].offset(to) - chunks[leaf].offset(from);
            }
            return bytes;
        }
    }
}
