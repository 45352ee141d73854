/** The dependency graph of a dbt project, and questions about it. */
package io.jenkins.plugins.dbt.core.lineage;
