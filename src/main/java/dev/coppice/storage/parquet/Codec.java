package dev.coppice.storage.parquet;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.xerial.snappy.Snappy;

/** A codec compresses one file's pages. Parquet's own codec factory would load Hadoop's configuration. */
public final class Codec implements BytesInputCompressor {
    public static final CompressionCodec NAME = CompressionCodec.SNAPPY;

    private final Page page = new Page();
    private byte[] compressed = {};

    private static final class Page extends ByteArrayOutputStream {
        byte[] array() {
            return buf;
        }
    }

    /** The result is good until the next call. */
    @Override
    public BytesInput compress(BytesInput input) throws IOException {
        page.reset();
        input.writeAllTo(page);
        int bound = Snappy.maxCompressedLength(page.size());
        if (compressed.length < bound) {
            compressed = new byte[bound];
        }
        return BytesInput.from(compressed, 0, Snappy.compress(page.array(), 0, page.size(), compressed, 0));
    }

    @Override
    public CompressionCodecName getCodecName() {
        return CompressionCodecName.fromParquet(NAME);
    }

    @Override
    public void release() {}
}
