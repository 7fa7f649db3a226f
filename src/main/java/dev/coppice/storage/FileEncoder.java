package dev.coppice.storage;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.zip.CRC32C;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.impl.ColumnWriteStoreV1;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;

/** Makes one Parquet file, of one row group. */
final class FileEncoder {
    /** Longer bounds are cut short, and the upper one is raised. */
    static final int BOUND_BYTES = 64;

    record Encoded(byte[] tail, long length) {}

    private FileEncoder() {}

    static Encoded encode(ParquetSchema schema, RowBuffer rows, boolean clustered, OutputStream target)
            throws IOException {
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
            Output out = new Output(target);
            ParquetFileWriter file =
                    new ParquetFileWriter(out, schema.message(), ParquetFileWriter.Mode.CREATE, 0, 0, null, properties);
            file.start();
            file.startBlock(rows.size());
            pages.flushToFileWriter(file);
            file.endBlock();
            out.inTail = true;
            file.end(Map.of(
                    ParquetSchema.SCALAR_TYPES,
                    schema.scalarTypes(),
                    Seal.BODY_CHECKSUM,
                    Long.toString(out.bodyChecksum.getValue())));
            out.tail.writeTo(target);
            return new Encoded(out.tail.toByteArray(), out.position);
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

    /** Passes a file on, and keeps the checksum of its body and a copy of its tail. */
    private static final class Output extends PositionOutputStream implements OutputFile {
        private final OutputStream target;
        private final CRC32C bodyChecksum = new CRC32C();
        private final ByteArrayOutputStream tail = new ByteArrayOutputStream();
        private boolean inTail;
        private long position;

        Output(OutputStream target) {
            this.target = target;
        }

        @Override
        public void write(int value) throws IOException {
            if (inTail) {
                tail.write(value);
                position++;
            } else {
                write(new byte[] {(byte) value}, 0, 1);
            }
        }

        @Override
        public void write(byte[] source, int from, int length) throws IOException {
            if (inTail) {
                tail.write(source, from, length);
            } else {
                bodyChecksum.update(source, from, length);
                target.write(source, from, length);
            }
            position += length;
        }

        @Override
        public long getPos() {
            return position;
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
