/** The "dbt job" item: its settings, its form and its build. */
package io.jenkins.plugins.dbt.job;
