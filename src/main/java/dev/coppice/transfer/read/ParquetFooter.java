package dev.coppice.transfer.read;

import dev.coppice.transfer.SourceFile;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** The schema of a user's Parquet file, which tells more than DuckDB's view of it. */
final class ParquetFooter {
    private static final int TRAILER_BYTES = 8;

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

    /** A file ends in its footer, the footer's length, and a mark. */
    private static ParquetMetadata read(SourceFile file) {
        try (FileChannel channel = FileChannel.open(file.path())) {
            long trailer = channel.size() - TRAILER_BYTES;
            int length = BytesUtils.readIntLittleEndian(Channels.newInputStream(channel.position(trailer)));
            InputStream footer = new BufferedInputStream(Channels.newInputStream(channel.position(trailer - length)));
            return new ParquetMetadataConverter().fromParquetMetadata(Util.readFileMetaData(footer, length));
        } catch (IOException | RuntimeException e) {
            throw Reading.failure(file.name() + " is not a Parquet file, or is damaged or encrypted.");
        }
    }
}
