package dev.coppice.storage.parquet;

import com.google.common.collect.Iterators;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Iterator;
import java.util.Map;
import java.util.zip.CRC32C;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;

/** A file encoder makes one Parquet file, of one row group. */
public final class FileEncoder {
    /** Longer bounds are cut short, and the upper one is raised. */
    public static final int BOUND_BYTES = 64;

    /** A smaller file has no dictionaries, so that a slice can join the pages of many into one row group. */
    private static final int DICTIONARY_ROWS = 4096;

    /** Every slice carries the dictionary, so it may be only about as large as a page. */
    private static final int CLUSTERED_DICTIONARY_BYTES_A_ROW = 4;

    /** Other files are mostly read whole. */
    private static final int DICTIONARY_BYTES_A_ROW = 16;

    private static final int SMALLEST_DICTIONARY = 2048;

    private static final ParquetProperties PROPERTIES = ParquetProperties.builder()
            .withColumnIndexTruncateLength(BOUND_BYTES)
            .withStatisticsTruncateLength(BOUND_BYTES)
            .build();

    public record Encoded(byte[] tail, long length) {}

    private FileEncoder() {}

    public static Encoded encode(ParquetSchema schema, RowSelection rows, boolean clustered, OutputStream target)
            throws IOException {
        try (ColumnChunkPageWriteStore pages = new ColumnChunkPageWriteStore(
                new Codec(), schema.message(), PROPERTIES.getAllocator(), BOUND_BYTES, true)) {
            writePages(schema, rows, clustered, pages);
            Output out = new Output(target);
            ParquetFileWriter file =
                    new ParquetFileWriter(out, schema.message(), ParquetFileWriter.Mode.CREATE, 0, 0, null, PROPERTIES);
            file.start();
            file.startBlock(rows.size());
            pages.flushToFileWriter(file);
            file.endBlock();
            out.inTail = true;
            file.end(Map.of(
                    ParquetSchema.SCALAR_TYPES,
                    schema.scalarTypes(),
                    DecimalPlaces.KEY,
                    DecimalPlaces.of(schema.columns(), rows).note(),
                    FooterChecksum.BODY_CHECKSUM,
                    Long.toString(out.bodyChecksum.getValue())));
            out.tail.writeTo(target);
            return new Encoded(out.tail.toByteArray(), out.position);
        }
    }

    private static void writePages(
            ParquetSchema schema, RowSelection rows, boolean clustered, ColumnChunkPageWriteStore pages)
            throws IOException {
        int[] bounds = FileShape.blockBounds(rows.size(), rows.weight(), clustered);
        int bytesARow = clustered ? CLUSTERED_DICTIONARY_BYTES_A_ROW : DICTIONARY_BYTES_A_ROW;
        int dictionaryBytes = rows.size() < DICTIONARY_ROWS ? 0 : Math.max(SMALLEST_DICTIONARY, bytesARow * bounds[1]);
        PageBytes page = new PageBytes();
        Iterator<ColumnChunkWriter> leaves = Iterators.transform(
                schema.message().getColumns().iterator(),
                leaf -> new ColumnChunkWriter(leaf, pages.getPageWriter(leaf), page, dictionaryBytes));
        for (int column = 0; column < schema.columns().size(); column++) {
            Shredder shredder = new Shredder(schema.columns().get(column).type(), leaves);
            FlatColumn cells = rows.column(column);
            for (int block = 1; block < bounds.length; block++) {
                shredder.writePage(rows.cellsOf(cells, bounds[block - 1], bounds[block]));
            }
            shredder.finish();
        }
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
