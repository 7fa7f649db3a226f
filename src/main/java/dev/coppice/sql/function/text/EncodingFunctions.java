package dev.coppice.sql.function.text;

import com.google.common.hash.Hashing;
import dev.coppice.sql.function.Body;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.BytesBody;
import dev.coppice.sql.function.Parameter;
import dev.coppice.sql.function.Template;
import dev.coppice.sql.function.ValueGrowth;
import dev.coppice.sql.plan.Expr;
import dev.coppice.type.Bytes;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** This family hashes bytes, and converts them to and from text. */
public final class EncodingFunctions extends TextFamily {
    private static final String HEX = "lower(hex($1))";
    private static final List<String> DIGESTS = List.of("MD5", "SHA1", "SHA256");

    public EncodingFunctions() {
        super("Encodings and hashes");
    }

    @Override
    protected void declare() {
        scalar(
                        "TO_HEX",
                        takes(BYTES)
                                .returns(STRING)
                                .template(EncodingFunctions::hexSql)
                                .spark(HEX))
                .with(ValueGrowth.ENCODES);
        scalar("TO_BASE32", takes(BYTES).returns(STRING).java(Encoding.BASE32::encode));
        scalar("TO_BASE64", takes(BYTES).returns(STRING).sql("to_base64($1)").java(Bytes::base64))
                .with(ValueGrowth.ENCODES);
        for (Encoding encoding : new Encoding[] {Encoding.HEX, Encoding.BASE32, Encoding.BASE64}) {
            scalar("FROM_" + encoding, takes(STRING).returns(BYTES).java(encoding::decode));
        }
        scalar("SAFE_CONVERT_BYTES_TO_STRING", takes(BYTES).returns(STRING).java(EncodingFunctions::decodeLeniently));
        Parameter<Encoding> format = STRING.as(Encoding::named);
        scalar(
                "$CAST_TO_STRING",
                takes(BYTES, format).returns(STRING).java((bytes, encoding) -> encoding.encode(bytes)));
        scalar("$CAST_TO_BYTES", takes(STRING, format).returns(BYTES).java((text, encoding) -> encoding.decode(text)))
                .labelled("function CAST");

        for (String digest : DIGESTS) {
            String sql = "unhex(" + digest + "($1))";
            String spark = digest.equals("SHA256") ? "unhex(sha2($1, 256))" : sql;
            scalar(
                            digest,
                            takes(STRING).returns(BYTES).sql(sql).spark(spark),
                            takes(BYTES).returns(BYTES).sql(sql).spark(spark))
                    .with(ValueGrowth.READS);
        }
        scalar(
                "SHA512",
                takes(STRING.as(Bytes::utf8)).returns(BYTES).java(EncodingFunctions::sha512),
                takes(BYTES).returns(BYTES).java(EncodingFunctions::sha512));
        BytesBody.Hash hash = (bytes, from, to) -> Hashing.farmHashFingerprint64()
                .hashBytes(bytes, from, to - from)
                .asLong();
        Body fingerprint = new BytesBody(row -> hash);
        scalar(
                "FARM_FINGERPRINT",
                takes(STRING).returns(INT64).javaOverArguments(fingerprint),
                takes(BYTES).returns(INT64).javaOverArguments(fingerprint));
    }

    /** DuckDB's digests are in hex to begin with. */
    private static Template hexSql(BoundCall call) {
        return !call.safe() && call.argument(0) instanceof Expr.Call digest && DIGESTS.contains(digest.function())
                ? Template.of(digest.function() + "($x1)", digest.argument(0))
                : Template.of(HEX);
    }

    /** Each byte that is not part of a character becomes U+FFFD, where Java would replace a run of them at once. */
    private static String decodeLeniently(Bytes bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes.array());
        CharBuffer out = CharBuffer.allocate(bytes.length());
        CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
        while (decoder.decode(in, out, true).isError()) {
            in.get();
            out.put('\ufffd');
        }
        return out.flip().toString();
    }

    private static Bytes sha512(Bytes bytes) {
        return new Bytes(Hashing.sha512().hashBytes(bytes.array()).asBytes());
    }
}
