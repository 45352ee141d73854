/** Node results, and streaming readers for the files that dbt writes: run results, source freshness and manifests. */
package io.jenkins.plugins.dbt.core.artifact;
