package dev.coppice.common;

/**
 * Classifies a failure by one of BigQuery's error reasons, each with its HTTP status. Clients retry only a rate limit.
 */
public enum Reason {
    INVALID_QUERY("invalidQuery", 400),
    INVALID("invalid", 400),
    /** BigQuery sends it as a 501, which some clients retry. */
    NOT_IMPLEMENTED("notImplemented", 400),
    RESOURCE_IN_USE("resourceInUse", 400),
    RESOURCES_EXCEEDED("resourcesExceeded", 400),
    BYTES_BILLED_LIMIT_EXCEEDED("bytesBilledLimitExceeded", 400),
    STOPPED("stopped", 400),
    TIMEOUT("timeout", 400),
    UNAUTHENTICATED("required", 401),
    ACCESS_DENIED("accessDenied", 403),
    QUOTA_EXCEEDED("quotaExceeded", 403),
    NOT_FOUND("notFound", 404),
    DUPLICATE("duplicate", 409),
    CONDITION_NOT_MET("conditionNotMet", 412),
    RATE_LIMIT_EXCEEDED("rateLimitExceeded", 429),
    /** A fault of ours. It is not sent as a 500, which clients would retry for minutes to no purpose. */
    INTERNAL_ERROR("unexpectedError", 400);

    private final String code;
    private final int httpStatus;

    Reason(String code, int httpStatus) {
        this.code = code;
        this.httpStatus = httpStatus;
    }

    public String code() {
        return code;
    }

    public int httpStatus() {
        return httpStatus;
    }
}
