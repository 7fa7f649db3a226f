package dev.coppice.format.avro;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.format.option.WriteOptions;
import dev.coppice.metadata.Column;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.zip.Deflater;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.springframework.util.StreamUtils;

/** Writes rows as an Avro file. */
public final class AvroExport {
    private AvroExport() {}

    /** Gives the library a row's number in place of a record. */
    private static final class ByNumber implements DatumWriter<Integer> {
        private AvroEncoder.RowWriter rows = (row, out) -> {};

        @Override
        public void setSchema(Schema schema) {}

        @Override
        public void write(Integer row, Encoder out) throws IOException {
            rows.write(row, out);
        }
    }

    /** Returns their number. The stream is left open. */
    public static long write(
            List<Column> columns, RowStream rows, WriteOptions options, OutputStream out, Progress progress)
            throws IOException {
        AvroEncoder encoder = new AvroEncoder(columns, AvroSchemas.forExport(columns, options.avroTimes()));
        ByNumber numbered = new ByNumber();
        long count = 0;
        try (DataFileWriter<Integer> file = new DataFileWriter<>(numbered)) {
            file.setCodec(codec(options.compression()));
            file.setEncoder(block -> EncoderFactory.get().binaryEncoder(block, null));
            file.create(encoder.schema(), StreamUtils.nonClosing(out));
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                progress.check();
                numbered.rows = encoder.rowsOf(batch);
                for (int row = 0; row < batch.size(); row++) {
                    file.append(row);
                }
                count += batch.size();
            }
        } catch (DataFileWriter.AppendWriteException e) {
            throw e.getCause() instanceof CoppiceException refusal ? refusal : e;
        }
        return count;
    }

    private static CodecFactory codec(String compression) {
        return switch (compression) {
            case "DEFLATE" -> CodecFactory.deflateCodec(Deflater.BEST_SPEED);
            case "SNAPPY" -> CodecFactory.snappyCodec();
            default -> CodecFactory.nullCodec();
        };
    }
}
