package dev.coppice.format.orc;

import dev.coppice.bucket.SourceFile;
import dev.coppice.common.ByteSizes;
import dev.coppice.format.read.Spreadsheets;
import dev.coppice.format.typed.BadFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.orc.CompressionCodec;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.impl.BufferChunk;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.OrcCodecPool;
import org.apache.orc.impl.ReaderImpl;

/** Reads parts of an ORC file within limits. The library's own file reader allocates whatever a file declares. */
final class OrcParts implements Closeable {
    private static final int MAX_FOOTER_BYTES = 4 << 20;
    private static final int MAX_CHUNK_BYTES = 1 << 23;

    private final FSDataInputStream in;
    private final long size;
    private final InStream.StreamOptions compression = InStream.options();

    OrcParts(SourceFile file) throws IOException {
        this.size = file.location().length();
        this.in = file.location().open();
    }

    /** Comes first, since it settles how the rest is compressed. */
    OrcProto.Footer footer(SourceFile file) throws IOException {
        if (!Arrays.equals(in.readNBytes(OrcFile.MAGIC.length()), OrcFile.MAGIC.getBytes(StandardCharsets.UTF_8))) {
            in.seek(0);
            Spreadsheets.refuse(file, in);
            throw new BadFile("is not an ORC file.");
        }
        int length = bytes(size - 1, 1)[0] & 0xff;
        long start = size - 1 - length;
        OrcProto.PostScript script = postScript(start, length);
        if (ReaderImpl.getFileVersion(script.getVersionList()).getMajor() != 0) {
            throw new BadFile("is in a later version of ORC than 0.12, which is not supported.");
        }
        CompressionKind kind = CompressionKind.valueOf(script.getCompression().name());
        if (kind == CompressionKind.BROTLI) {
            throw new BadFile("is compressed with Brotli, which is not supported. Use ZLIB, SNAPPY, LZO, LZ4 or ZSTD.");
        }
        long chunk = script.getCompressionBlockSize();
        if (chunk < 0 || chunk >= MAX_CHUNK_BYTES) {
            throw BadFile.damaged("it declares compressed chunks of " + chunk + " bytes");
        }
        compression.withCodec(OrcCodecPool.getCodec(kind)).withBufferSize(ReaderImpl.getCompressionBlockSize(script));
        return OrcProto.Footer.parseFrom(footerAt(start - script.getFooterLength(), script.getFooterLength()));
    }

    private OrcProto.PostScript postScript(long start, int length) throws IOException {

        if (start < 0 || !new String(bytes(start, length), StandardCharsets.ISO_8859_1).endsWith(OrcFile.MAGIC)) {
            throw BadFile.damaged("it does not end with a footer, so it may be cut short");
        }
        return OrcProto.PostScript.parseFrom(bytes(start, length));
    }

    OrcProto.StripeFooter footer(OrcProto.StripeInformation stripe) throws IOException {
        return OrcProto.StripeFooter.parseFrom(footerAt(
                stripe.getOffset() + stripe.getIndexLength() + stripe.getDataLength(), stripe.getFooterLength()));
    }

    private byte[] footerAt(long offset, long length) throws IOException {
        checkWithin(offset, length);
        byte[] footer =
                length > MAX_FOOTER_BYTES ? null : stream(offset, length).readNBytes(MAX_FOOTER_BYTES + 1);
        if (footer == null || footer.length > MAX_FOOTER_BYTES) {
            throw new BadFile("has a footer of more than the limit of " + ByteSizes.format(MAX_FOOTER_BYTES) + ".");
        }
        return footer;
    }

    /** What each stream takes to be decompressed. */
    int bufferBytes() {
        return compression.getCodec() == null ? 0 : compression.getBufferSize();
    }

    /** Decompressed as it is read. */
    InStream stream(long offset, long length) throws IOException {
        return InStream.create(
                "part", new BufferChunk(ByteBuffer.wrap(bytes(offset, length)), 0), 0, length, compression);
    }

    void checkWithin(long offset, long length) {
        if (offset < 0 || length < 0 || length > size - offset) {
            throw BadFile.damaged("it declares a part of " + length + " bytes that lies outside it");
        }
    }

    private byte[] bytes(long offset, long length) throws IOException {
        checkWithin(offset, length);
        byte[] bytes = new byte[Math.toIntExact(length)];
        in.readFully(offset, bytes);
        return bytes;
    }

    @Override
    public void close() throws IOException {
        CompressionCodec codec = compression.getCodec();
        if (codec != null) {
            OrcCodecPool.returnCodec(codec.getKind(), codec);
        }
        in.close();
    }
}
