package dev.coppice.storage;

import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.impl.ColumnWriteStoreV1;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;

/** Makes one Parquet file, of one row group, in memory. */
final class FileEncoder {
    /** Longer bounds are cut short, and the upper one is raised. */
    static final int BOUND_BYTES = 64;

    record Encoded(byte[] bytes, int bodyLength, int length) {
        byte[] tail() {
            return Arrays.copyOfRange(bytes, bodyLength, length);
        }
    }

    private FileEncoder() {}

    static Encoded encode(ParquetSchema schema, RowBuffer rows, boolean clustered) throws IOException {
        int blocks = FileShape.blocks(rows.size(), clustered);
        ParquetProperties properties = properties(rows, blocks);
        try (ColumnChunkPageWriteStore pages = new ColumnChunkPageWriteStore(
                        new Codec(), schema.message(), properties.getAllocator(), BOUND_BYTES, true);
                ColumnWriteStore columns = new ColumnWriteStoreV1(schema.message(), pages, properties)) {
            Shredder shredder = new Shredder(schema, columns);
            for (int block = 1, row = 0; block <= blocks; block++) {
                for (long end = (long) rows.size() * block / blocks; row < end; row++) {
                    shredder.write(rows.page(row), rows.offset(row));
                }
                columns.endRecord();
            }
            columns.flush();
            Memory out = new Memory((int) columns.getBufferedSize());
            ParquetFileWriter file =
                    new ParquetFileWriter(out, schema.message(), ParquetFileWriter.Mode.CREATE, 0, 0, null, properties);
            file.start();
            file.startBlock(rows.size());
            pages.flushToFileWriter(file);
            file.endBlock();
            int bodyLength = out.size;
            file.end(Map.of(
                    ParquetSchema.SCALAR_TYPES,
                    schema.scalarTypes(),
                    Seal.BODY_CHECKSUM,
                    Long.toString(Seal.checksum(out.bytes, bodyLength))));
            return new Encoded(out.bytes, bodyLength, out.size);
        }
    }

    /** With these limits each {@code endRecord} ends a page in every column, and it is called once for each block. */
    private static ParquetProperties properties(RowBuffer rows, int blocks) {
        return ParquetProperties.builder()
                .withPageValueCountThreshold(1)
                .withMinRowCountForPageSizeCheck(1)
                .withMaxRowCountForPageSizeCheck(1)
                .estimateRowCountForPageSizeCheck(false)
                .withColumnIndexTruncateLength(BOUND_BYTES)
                .withStatisticsTruncateLength(BOUND_BYTES)
                .withValuesWriterFactory(new Encodings(rows.size(), rows.size() / blocks))
                .build();
    }

    private static final class Memory extends PositionOutputStream implements OutputFile {
        private byte[] bytes;
        private int size;

        Memory(int pageBytes) {
            this.bytes = new byte[pageBytes + pageBytes / 8 + 4096];
        }

        @Override
        public void write(int value) {
            reserve(1);
            bytes[size++] = (byte) value;
        }

        @Override
        public void write(byte[] source, int from, int length) {
            reserve(length);
            System.arraycopy(source, from, bytes, size, length);
            size += length;
        }

        private void reserve(int length) {
            if (size + length > bytes.length) {
                bytes = Arrays.copyOf(bytes, size + size / 2 + length);
            }
        }

        @Override
        public long getPos() {
            return size;
        }

        @Override
        public PositionOutputStream create(long blockSizeHint) {
            return this;
        }

        @Override
        public PositionOutputStream createOrOverwrite(long blockSizeHint) {
            return this;
        }

        @Override
        public boolean supportsBlockSize() {
            return false;
        }

        @Override
        public long defaultBlockSize() {
            return 0;
        }
    }
}
