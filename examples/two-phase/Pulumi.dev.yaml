config:
  # These keys work only on moto, so this stack cannot change a real account.
  tf-aws:access_key: testing
  tf-aws:secret_key: testing
  tf-aws:region: us-east-1
  tf-aws:s3_use_path_style: true
  tf-aws:skip_credentials_validation: true
  tf-aws:skip_metadata_api_check: true
  tf-aws:skip_requesting_account_id: true
