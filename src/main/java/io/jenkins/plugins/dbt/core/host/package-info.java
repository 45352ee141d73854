/** The machine on which dbt runs, its workspace, and the masking of what leaves it. */
package io.jenkins.plugins.dbt.core.host;
