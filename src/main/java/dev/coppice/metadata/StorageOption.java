package dev.coppice.metadata;

import com.google.common.primitives.Longs;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.type.ScalarType;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Declares an option for how BigQuery stores or bills a dataset or a table, once for DDL, the API, INFORMATION_SCHEMA
 * and the console. Only the rounding mode, change history and the time travel window have an effect here; the others are
 * kept.
 */
public enum StorageOption {
    DEFAULT_KMS_KEY_NAME(ScalarType.STRING, "/defaultEncryptionConfiguration/kmsKeyName", "Default encryption key"),
    DEFAULT_ROUNDING_MODE(ScalarType.STRING, "/defaultRoundingMode", "Default rounding mode"),
    ENABLE_CHANGE_HISTORY(ScalarType.BOOL, "", "Change history"),
    ENABLE_FINE_GRAINED_MUTATIONS(ScalarType.BOOL, "", "Fine-grained mutations"),
    KMS_KEY_NAME(ScalarType.STRING, "/encryptionConfiguration/kmsKeyName", "Encryption key"),
    MAX_STALENESS(ScalarType.INTERVAL, "/maxStaleness", "Max staleness"),
    MAX_TIME_TRAVEL_HOURS(ScalarType.INT64, "/maxTimeTravelHours", "Time travel hours"),
    STORAGE_BILLING_MODEL(ScalarType.STRING, "/storageBillingModel", "Storage billing model");

    public static final List<StorageOption> OF_DATASETS =
            List.of(DEFAULT_KMS_KEY_NAME, DEFAULT_ROUNDING_MODE, MAX_TIME_TRAVEL_HOURS, STORAGE_BILLING_MODEL);
    public static final List<StorageOption> OF_TABLES = List.of(
            DEFAULT_ROUNDING_MODE, ENABLE_CHANGE_HISTORY, ENABLE_FINE_GRAINED_MUTATIONS, KMS_KEY_NAME, MAX_STALENESS);

    private static final Pattern KEY =
            Pattern.compile("projects/[^/]+/locations/[^/]+/keyRings/[^/]+/cryptoKeys/[^/]+(/cryptoKeyVersions/\\d+)?");

    private final ScalarType type;
    private final String field;
    private final String title;

    StorageOption(ScalarType type, String field, String title) {
        this.type = type;
        this.field = field;
        this.title = title;
    }

    /** Its name in an OPTIONS list. */
    public String sql() {
        return Names.fold(name());
    }

    public ScalarType type() {
        return type;
    }

    /** A JSON pointer into the API's resource, or empty if only SQL has it. */
    public String field() {
        return field;
    }

    public String title() {
        return title;
    }

    /** The text to keep, which is empty for a value that says nothing. */
    String checked(String text) {
        if (text.isEmpty() || RequestFields.isUnspecified(text)) {
            return "";
        }
        return switch (this) {
            case DEFAULT_KMS_KEY_NAME, KMS_KEY_NAME -> key(text);
            case DEFAULT_ROUNDING_MODE -> Objects.toString(Rounding.parse(text), "");
            case ENABLE_CHANGE_HISTORY, ENABLE_FINE_GRAINED_MUTATIONS -> text;
            case MAX_STALENESS -> staleness(text);
            case MAX_TIME_TRAVEL_HOURS -> text.equals("0") ? "" : hours(text);
            case STORAGE_BILLING_MODEL -> billingModel(text.toUpperCase(Locale.ROOT));
        };
    }

    private static String key(String text) {
        if (!KEY.matcher(text).matches()) {
            throw CoppiceException.invalid("Invalid encryption key: " + text
                    + ". Its name has the form projects/PROJECT/locations/LOCATION/keyRings/RING/cryptoKeys/KEY.");
        }
        return text;
    }

    private static String staleness(String text) {
        try {
            ScalarType.INTERVAL.parse(text);
        } catch (CoppiceException e) {
            throw CoppiceException.invalid(
                    "The maximum staleness must be an interval such as 0-0 0 4:0:0, but is " + text);
        }
        if (text.matches("(.* )?-.*")) {
            throw CoppiceException.invalid("The maximum staleness cannot be negative");
        }
        return text;
    }

    private static String hours(String text) {
        Long hours = Longs.tryParse(text);
        if (hours == null || hours < 48 || hours > 168 || hours % 24 != 0) {
            throw CoppiceException.invalid("The time travel window must be a multiple of 24 hours, from 48 to 168");
        }
        return hours.toString();
    }

    private static String billingModel(String text) {
        if (!Set.of("LOGICAL", "PHYSICAL").contains(text)) {
            throw CoppiceException.invalid("The storage billing model must be LOGICAL or PHYSICAL");
        }
        return text;
    }
}
