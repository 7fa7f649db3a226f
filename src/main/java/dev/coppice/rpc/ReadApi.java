package dev.coppice.rpc;

import com.google.cloud.bigquery.storage.v1.BigQueryReadGrpc;

/** Serves {@code BigQueryRead}. Its constructor may ask for any part of the {@code Warehouse}. */
public final class ReadApi extends BigQueryReadGrpc.BigQueryReadImplBase {}
