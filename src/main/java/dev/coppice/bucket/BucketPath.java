package dev.coppice.bucket;

import dev.coppice.common.CoppiceException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Spells a {@code gs://bucket/object} path, which can name nothing outside its bucket on any system.
 *
 * @param object empty or ending in a slash for a folder; it may hold one {@code *}
 */
public record BucketPath(String bucket, String object) {
    static final String SCHEME = "gs://";
    private static final Pattern BUCKET = Pattern.compile("[a-z0-9]([a-z0-9._-]{0,220}[a-z0-9])?");
    private static final Pattern UNSAFE_PART = Pattern.compile("[. ]*|.*[\\\\\\p{Cntrl}].*", Pattern.DOTALL);
    private static final int MAX_OBJECT_BYTES = 1024;
    private static final int MAX_PART_BYTES = 240;

    public BucketPath {
        if (!BUCKET.matcher(bucket).matches()) {
            throw CoppiceException.invalid("Invalid bucket name \"" + bucket + "\". Bucket names may contain lowercase "
                    + "letters, digits, dashes, underscores and dots, and start and end with a letter or a digit.");
        }
        String named = object.endsWith("/") ? object.substring(0, object.length() - 1) : object;
        if (bytes(object) > MAX_OBJECT_BYTES
                || (!object.isEmpty() && Arrays.stream(named.split("/", -1)).anyMatch(BucketPath::isUnsafe))) {
            throw CoppiceException.invalid(
                    "Invalid path " + SCHEME + bucket + "/" + object + ". Its parts must have 1 to " + MAX_PART_BYTES
                            + " bytes, be more than dots, and hold no backslash or control character.");
        }
        if (object.indexOf('*') != object.lastIndexOf('*')) {
            throw CoppiceException.invalid("Using multiple asterisks in Google Cloud Storage source URI is not "
                    + "supported: " + SCHEME + bucket + "/" + object);
        }
    }

    private static boolean isUnsafe(String part) {
        return bytes(part) > MAX_PART_BYTES || UNSAFE_PART.matcher(part).matches();
    }

    private static int bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8).length;
    }

    public static BucketPath parse(String uri) {
        if (!uri.startsWith(SCHEME)) {
            throw CoppiceException.invalid("Invalid path \"" + uri + "\". Files are named as gs://bucket/path.");
        }
        String[] parts = uri.substring(SCHEME.length()).split("/", 2);
        return new BucketPath(parts[0], parts.length == 1 ? "" : parts[1]);
    }

    public boolean isFolder() {
        return object.isEmpty() || object.endsWith("/");
    }

    public boolean hasWildcard() {
        return object.contains("*");
    }

    /** The last part, without a folder's slash. */
    public String name() {
        String[] parts = (bucket + "/" + object).split("/", 0);
        return parts[parts.length - 1];
    }

    /** The bucket, and each folder on the way to this path's own. */
    public List<BucketPath> folders() {
        return IntStream.rangeClosed(0, object.length())
                .filter(end -> end == 0 || object.charAt(end - 1) == '/')
                .mapToObj(end -> new BucketPath(bucket, object.substring(0, end)))
                .toList();
    }

    public BucketPath resolve(String child) {
        return new BucketPath(bucket, object + child);
    }

    @Override
    public String toString() {
        return SCHEME + bucket + "/" + object;
    }
}
