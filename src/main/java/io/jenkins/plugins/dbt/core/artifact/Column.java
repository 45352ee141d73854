package io.jenkins.plugins.dbt.core.artifact;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import java.io.Serializable;

/** A column that a project documents. The ledger stores this as JSON, so the components keep their names. */
public record Column(
        String name,
        @CheckForNull String type,
        @CheckForNull String description) implements Serializable {}
