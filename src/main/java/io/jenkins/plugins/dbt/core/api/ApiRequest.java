package io.jenkins.plugins.dbt.core.api;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import java.io.InputStream;

/**
 * A call of the API.
 *
 * @param path below {@code /dbt/v1/}, such as {@code runs/7/nodes}
 * @param query as it stands in the address, or null
 */
public record ApiRequest(
        String method,
        String path,
        @CheckForNull String query,
        InputStream body,
        @CheckForNull String ifNoneMatch) {}
