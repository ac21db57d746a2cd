"""Amazon's load balancers and S3. Each adds fields at the end from time to time."""

from maycrawl.gather.readers.logs.hit import REQUEST_LINE, ExpressionParser

load_balancer = ExpressionParser(
    r"(?:[a-z\d]++ )?(?P<time>\d{4}-\S++) \S++ (?P<address>\S+):\d++ (?:\S++ ){4}"
    rf'(?P<status>\d++|-) (?:\S++ ){{3}}"{REQUEST_LINE}"(?: "|)(?P<agent>[^"\r\n]*+)'
)
s3 = ExpressionParser(
    r"\w++ \S++ \[(?P<time>[^\]]++)\] (?P<address>\S++) \S++ \S++ [A-Z\d]++\.\S++ \S++ "
    rf'"{REQUEST_LINE}" (?P<status>\d++|-) (?:\S++ ){{5}}"(?P<referrer>[^"]*+)" "(?P<agent>[^"]*+)"'
)
