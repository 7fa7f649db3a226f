package dev.coppice.model;

/** BigQuery's error reasons, each with its HTTP status. Clients retry only the last two. */
public enum Reason {
    INVALID_QUERY("invalidQuery", 400),
    INVALID("invalid", 400),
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
    INTERNAL_ERROR("internalError", 500);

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
