package dev.coppice.transfer.read;

import dev.coppice.transfer.SourceFile;
import java.io.IOException;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** The schema of a user's Parquet file, which tells more than DuckDB's view of it. */
final class ParquetFooter {
    private ParquetFooter() {}

    static MessageType schemaOf(SourceFile file) {
        ParquetMetadata footer = read(file);
        footer.getBlocks().stream()
                .flatMap(block -> block.getColumns().stream())
                .filter(chunk -> chunk.getEncodings().contains(Encoding.BYTE_STREAM_SPLIT)
                        && chunk.getPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY)
                .findFirst()
                .ifPresent(chunk -> {
                    throw ParquetColumns.unsupported(
                            file,
                            chunk.getPath().toDotString(),
                            ParquetScalars.describe(chunk.getPrimitiveType()) + " in the encoding BYTE_STREAM_SPLIT");
                });
        return footer.getFileMetaData().getSchema();
    }

    private static ParquetMetadata read(SourceFile file) {
        InputFile input = new LocalInputFile(file.path());
        try (SeekableInputStream stream = input.newStream()) {
            return ParquetFileReader.readFooter(
                    input,
                    ParquetReadOptions.builder(new PlainParquetConfiguration()).build(),
                    stream);
        } catch (IOException | RuntimeException e) {
            throw Reading.failure(file.name() + " is not a Parquet file, or is damaged or encrypted.");
        }
    }
}
